package org.jmca.junit.coll;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jmca.spi.coll.Collective.ALLGATHER;
import static org.jmca.spi.coll.Collective.ALLGATHERV;
import static org.jmca.spi.coll.Collective.ALLREDUCE;
import static org.jmca.spi.coll.Collective.ALLTOALL;
import static org.jmca.spi.coll.Collective.BCAST;
import static org.jmca.spi.coll.Collective.EXSCAN;
import static org.jmca.spi.coll.Collective.GATHER;
import static org.jmca.spi.coll.Collective.REDUCE;
import static org.jmca.spi.coll.Collective.REDUCE_SCATTER;
import static org.jmca.spi.coll.Collective.REDUCE_SCATTER_BLOCK;
import static org.jmca.spi.coll.Collective.SCAN;
import static org.jmca.spi.coll.Collective.SCATTER;

import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.jmca.runtime.coll.Collectives;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.coll.Call;
import org.jmca.spi.coll.Collective;
import org.jmca.spi.op.Reduction;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * In every algorithm and form, a rank gets the model's result or an error, nobody hangs, and the
 * communicator goes on serving.
 */
class FailuresTest {
  private static final int ROOT = 1;
  private static final int COUNT = 40;
  private static final Set<Collective> OF_ONE_SIZE =
      EnumSet.of(
          BCAST,
          GATHER,
          SCATTER,
          ALLGATHER,
          ALLGATHERV,
          ALLTOALL,
          REDUCE,
          ALLREDUCE,
          REDUCE_SCATTER,
          REDUCE_SCATTER_BLOCK,
          SCAN,
          EXSCAN);

  @ParameterizedTest
  @MethodSource("org.jmca.junit.coll.TunedTest#algorithms")
  void inTunedsAlgorithms(String name, String algorithm) {
    CollContract contract =
        TunedTest.forcing(name, algorithm)
            .with("coll_tuned_" + name + "_algorithm_segmentsize", "100");
    for (int size : new int[] {2, 4, 7}) {
      check(contract, Collective.valueOf(name.toUpperCase(Locale.ROOT)), size, FailuresTest::world);
    }
  }

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.MATCH_NONE, names = "NEIGHBOR.*")
  void inBasicHanAndInter(Collective function) {
    check(Ours.all().with("coll", "basic"), function, 4, FailuresTest::world);
    check(Ours.all().hosts(rank -> "host" + rank % 3), function, 7, FailuresTest::world);
    if (function != SCAN && function != EXSCAN && function != ALLGATHERV) {
      check(Ours.all(), function, 5, rank -> rank.across(10, 2));
    }
  }

  @Test
  void anotherFunctionRootOrOperationIsNamed() {
    Ours.all()
        .run(
            2,
            rank -> {
              Collectives world = world(rank);
              for (Call.Form form : Call.Form.values()) {
                boolean first = rank.index == 0;
                Trial sum = trial(ALLREDUCE, form, Operation.SUM, COUNT);
                Trial other = first ? sum : trial(ALLGATHER, form, Operation.SUM, COUNT);
                assertThat(attempt(other, rank, world, Operation.SUM.on(rank)))
                    .hasMessageContainingAll("is in allReduce", "is in allGather");
                Operation op = first ? Operation.SUM : Operation.USERS_SUM;
                assertThat(attempt(sum, rank, world, op.on(rank)))
                    .hasMessageContainingAll("MPI_ERR_OP", "has SUM", "user operation");
              }
            });
    // Rank 3 hangs from rank 2 in the tree of either root.
    TunedTest.forcing("bcast", "binomial")
        .run(
            4,
            rank -> {
              int root = rank.index == 3 ? 2 : 0;
              Trial bcast =
                  new Trial(BCAST, Call.Form.BLOCKING, root, false, Operation.SUM, 1, false, 1);
              MpiError error = attempt(bcast, rank, world(rank), Operation.SUM.on(rank));
              if (rank.index == 3) {
                assertThat(error).hasMessageContaining("has the root 0, but rank 3 has the root 2");
              }
            });
  }

  private static Collectives world(SimulatedRank rank) {
    return rank.world(1, null);
  }

  private static void check(
      CollContract contract,
      Collective function,
      int size,
      Function<SimulatedRank, Collectives> communicator) {
    AtomicInteger thrown = new AtomicInteger();
    AtomicInteger failures = new AtomicInteger();
    contract.run(
        size,
        rank -> {
          Collectives comm = communicator.apply(rank);
          for (Call.Form form : Call.Form.values()) {
            for (int culprit = 0; culprit < size; culprit++) {
              if (function.reduces()) {
                for (Operation op : List.of(Operation.USERS_SUM, Operation.COMPOSITION)) {
                  Reduction used = rank.index == culprit ? throwing(rank, op, thrown) : op.on(rank);
                  MpiError error = attempt(trial(function, form, op, COUNT), rank, comm, used);
                  if (error != null) {
                    failures.incrementAndGet();
                    assertThat(error.errorClass()).isEqualTo(ErrorClass.OP);
                  }
                }
              }
              if (OF_ONE_SIZE.contains(function)) {
                disagreeAboutTheSize(function, form, culprit, rank, comm);
              }
            }
            Trial sound = trial(function, form, Operation.SUM, COUNT);
            assertThat(attempt(sound, rank, comm, Operation.SUM.on(rank))).isNull();
          }
        });
    assertThat(failures.get()).isGreaterThanOrEqualTo(thrown.get());
  }

  private static void disagreeAboutTheSize(
      Collective function, Call.Form form, int culprit, SimulatedRank rank, Collectives comm) {
    for (int count : new int[] {COUNT - 14, COUNT + 14}) {
      Trial trial = trial(function, form, Operation.SUM, rank.index == culprit ? count : COUNT);
      MpiError error = attempt(trial, rank, comm, Operation.SUM.on(rank));
      boolean hearsCulprit = rank.index != culprit && comm.comm().remote().rankOf(culprit) >= 0;
      boolean depends =
          switch (function) {
            case BCAST, SCATTER ->
                comm.comm().remote().rankOf(ROOT) >= 0
                    && rank.index != ROOT
                    && (culprit == ROOT || culprit == rank.index);
            case GATHER, REDUCE -> rank.index == ROOT && hearsCulprit;
            case SCAN, EXSCAN -> culprit < rank.index;
            // A rank whose share is empty has no result.
            case REDUCE_SCATTER -> hearsCulprit && trial.length(comm.comm(), false, 0) > 0;
            default -> hearsCulprit;
          };
      if (depends) {
        assertThat(error).as("%s, with rank %d apart", trial, culprit).isNotNull();
        assertThat(error.errorClass()).as(error.getMessage()).isEqualTo(ErrorClass.TRUNCATE);
      }
    }
  }

  private static Reduction throwing(SimulatedRank rank, Operation op, AtomicInteger thrown) {
    return new Operation.Users(
        rank,
        op != Operation.COMPOSITION,
        (_, _) -> {
          thrown.incrementAndGet();
          throw new AssertionError("in the operation");
        });
  }

  private static Trial trial(Collective function, Call.Form form, Operation op, int count) {
    return new Trial(function, form, ROOT, false, op, count, false, 2);
  }

  /** Returns the call's error, or else has compared its result with the model. */
  private static @Nullable MpiError attempt(
      Trial trial, SimulatedRank rank, Collectives comm, Reduction op) {
    try {
      TrialRun run = new TrialRun(trial, rank, comm, op);
      try {
        run.start();
        run.verify();
      } finally {
        run.free();
      }
      return null;
    } catch (MpiError error) {
      assertThat(error.getMessage()).doesNotContain("it hangs");
      return error;
    }
  }
}
