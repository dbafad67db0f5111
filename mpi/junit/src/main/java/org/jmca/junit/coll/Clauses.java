package org.jmca.junit.coll;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import org.jmca.runtime.coll.CollCall;
import org.jmca.runtime.coll.Collectives;
import org.jmca.spi.Communicator;
import org.jmca.spi.coll.Call;
import org.jmca.spi.coll.Collective;
import org.jmca.spi.coll.Schedule;
import org.jmca.spi.datatype.TypeMap;
import org.jmca.spi.op.Predefined;

/** What the contract demands of one job's collectives. Every rank calls the same methods. */
final class Clauses {
  private static final int IN_FLIGHT = 2;

  private final long seed;
  private final Set<List<Object>> enteredBarriers = ConcurrentHashMap.newKeySet();
  private final Map<Integer, double[]> sums = new ConcurrentHashMap<>();

  Clauses(long seed) {
    this.seed = seed;
  }

  /** Random calls of every form agree with the model. Returns the largest buffers of any. */
  long matchModel(SimulatedRank rank, Collectives collectives, Collective function, int count) {
    Random random =
        new Random(seed * 31 + (rank.size * 31L + count) * 31 + function.name().hashCode());
    long largest = 0;
    for (Call.Form form : Call.Form.values()) {
      List<TrialRun> runs = new ArrayList<>();
      for (int i = 0; i < IN_FLIGHT; i++) {
        Trial trial = Trial.random(random, function, form, count, collectives.comm());
        runs.add(new TrialRun(trial, rank, collectives));
        largest = Math.max(largest, runs.getLast().bufferBytes());
      }
      for (int round = form == Call.Form.PERSISTENT ? 2 : 1; round > 0; round--) {
        // Ranks may start persistent requests, and wait for any, in different orders.
        List<TrialRun> order = rank.index % 2 == 0 ? runs : runs.reversed();
        order.forEach(TrialRun::start);
        order.forEach(TrialRun::verify);
      }
      runs.forEach(TrialRun::free);
    }
    return largest;
  }

  void scratchIsBounded(SimulatedRank rank, Collective function, long largestBuffers) {
    if (rank.scratchPeak() > 2 * largestBuffers + Schedule.SPARE_BYTES) {
      throw new AssertionError(
          "%s used %d bytes of scratch for buffers of %d bytes"
              .formatted(function, rank.scratchPeak(), largestBuffers));
    }
  }

  /** Each rank in turn enters last, when all who could leave too early have had the time to. */
  void barrierHoldsEveryone(SimulatedRank rank, Collectives collectives) {
    Communicator comm = collectives.comm();
    for (int late = 0; late < rank.size; late += 1 + rank.size / 6) {
      if (late == rank.index) {
        // The first may only use up an earlier wake-up.
        LockSupport.parkNanos(1);
        LockSupport.parkNanos(2_000_000);
      }
      enteredBarriers.add(List.of(comm.id(), late, rank.index));
      collectives.call(Collective.BARRIER, 0, false).run();
      for (int peer : comm.remote().stream().toArray()) {
        if (!enteredBarriers.contains(List.of(comm.id(), late, peer))) {
          throw new AssertionError("it left a barrier before rank " + peer + " entered");
        }
      }
    }
  }

  /** Sums that depend on their order come out the same on all ranks, twice. */
  void allReduceIsReproducible(SimulatedRank rank, Collectives collectives, int count) {
    Random random = new Random(seed + rank.index);
    double[] terms = new double[count];
    Arrays.setAll(terms, _ -> Math.scalb(random.nextGaussian(), random.nextInt(40)));
    for (int run = 0; run < 2; run++) {
      double[] sum = new double[count];
      CollCall call = collectives.call(Collective.ALLREDUCE, 0, false);
      call.send().set(terms, 0, count, TypeMap.DOUBLE);
      call.receive().set(sum, 0, count, TypeMap.DOUBLE);
      call.op(Predefined.SUM);
      call.run();
      if (!Arrays.equals(sums.computeIfAbsent(count, _ -> sum), sum)) {
        throw new AssertionError("two allReduces of " + count + " doubles gave different bits");
      }
    }
  }
}
