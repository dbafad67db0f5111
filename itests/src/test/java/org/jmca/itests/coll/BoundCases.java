package org.jmca.itests.coll;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static mpi.MPI.INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.jmca.itests.harness.Ints.BLANK;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Random;
import java.util.function.IntFunction;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import org.jmca.itests.harness.Ints;
import org.jmca.itests.harness.Ints.Kind;

/** Bound collectives against planned ones, which memory that an arena can close always takes. */
final class BoundCases {
  private static final int[] COUNTS = {0, 1, 2, 3, 8, 26, 27, 200, 690};
  private static final int ROUNDS = 300;

  private BoundCases() {}

  /** Each rank chooses its path alone, and some are late, so that bound calls give up midway. */
  static void boundCollectivesMeetPlannedOnes(Intracomm world) throws Exception {
    try (Arena arena = Arena.ofShared()) {
      int rank = world.getRank();
      int size = world.getSize();
      Random common = new Random(14);
      Random own = new Random(rank);
      for (int round = 0; round < ROUNDS; round++) {
        int count = COUNTS[common.nextInt(COUNTS.length)];
        int root = common.nextInt(size);
        IntFunction<Ints> memory =
            length ->
                own.nextInt(4) == 0
                    ? Ints.in(arena, length)
                    : Kind.number(own.nextInt(8)).blank(length);
        Ints out = memory.apply(size * count).fill(i -> i + 1000 * rank);
        Ints one = memory.apply(count + 1);
        Ints all = memory.apply(size * count + 1);
        if (own.nextInt(60) == 0) {
          Thread.sleep(5);
        }
        world.allReduce(out.buffer(), one.buffer(), count, INT, MPI.SUM);
        one.expect("allReduce", i -> i == count ? BLANK : size * i + 500 * size * (size - 1));
        world.reduce(out.buffer(), one.fill(_ -> BLANK).buffer(), count, INT, MPI.MAX, root);
        one.expect("reduce", i -> i == count || rank != root ? BLANK : i + 1000 * (size - 1));
        world.bcast(one.buffer(), count, INT, root);
        one.expect("bcast", i -> i == count ? BLANK : i + 1000 * (size - 1));
        world.allGather(out.buffer(), count, INT, all.buffer(), count, INT);
        all.expect("allGather", i -> i == size * count ? BLANK : i % count + 1000 * (i / count));
        world.allToAll(out.buffer(), count, INT, all.buffer(), count, INT);
        all.expect(
            "allToAll",
            i -> i == size * count ? BLANK : rank * count + i % count + 1000 * (i / count));
        world.barrier();
      }
    }
  }

  static void aSumHasTheSameBitsOnEitherPath(Intracomm world) throws MPIException {
    Random random = new Random(world.getRank());
    try (Arena arena = Arena.ofShared()) {
      for (int round = 0; round < ROUNDS; round++) {
        double[] values = random.doubles(1 + round % 3).map(x -> 1 / x).toArray();
        MemorySegment planned = arena.allocateFrom(JAVA_DOUBLE, values);
        world.allReduce(planned, values.length, MPI.DOUBLE, MPI.SUM);
        world.allReduce(values, values.length, MPI.DOUBLE, MPI.SUM);
        assertThat(values).isEqualTo(planned.toArray(JAVA_DOUBLE));
      }
    }
  }
}
