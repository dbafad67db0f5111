package org.jmca.junit.coll;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.jmca.coll.tuned.TunedComponent;
import org.jmca.runtime.coll.CollCall;
import org.jmca.runtime.coll.Collectives;
import org.jmca.runtime.coll.Operand;
import org.jmca.runtime.coll.PersistentCollective;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.coll.Collective;
import org.jmca.spi.datatype.TypeMap;
import org.jmca.spi.op.Predefined;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Wrong calls fail with the standard's error class, and leave the communicator usable. */
class ArgumentsTest {
  private static final long[] BUFFER = new long[16];

  private static void assertFails(ErrorClass expected, String text, ThrowingCallable call) {
    assertThatThrownBy(call)
        .isInstanceOfSatisfying(
            MpiError.class, error -> assertThat(error.errorClass()).isEqualTo(expected))
        .hasMessageContaining(text);
  }

  private static void assertUsable(SimulatedRank rank, Collectives world) {
    long[] sum = new long[1];
    Ours.sumOfRanks(rank, world, sum).run();
    assertThat(sum).containsExactly(rank.size * (rank.size - 1L) / 2);
  }

  @Test
  void oneRanksMistakesMoveNoDataAndAreNotCounted() {
    Ours.all()
        .run(
            3,
            rank -> {
              Collectives world = rank.world(1, null);
              if (rank.index == 0) {
                makeMistakes(world, rank.across(10, 1));
              }
              assertUsable(rank, world);
            });
  }

  private static void makeMistakes(Collectives world, Collectives inter) {
    assertFails(ErrorClass.ROOT, "root 3", () -> world.call(Collective.BCAST, 3, false));
    assertFails(ErrorClass.ROOT, "root -4", () -> world.call(Collective.REDUCE, -4, false));
    assertFails(ErrorClass.ROOT, "remote group of 2", () -> inter.call(Collective.BCAST, 2, false));
    assertFails(ErrorClass.COMM, "scan", () -> inter.call(Collective.SCAN, 0, false));
    assertFails(ErrorClass.ARG, "in place", () -> inter.call(Collective.ALLREDUCE, 0, true));
    assertFails(
        ErrorClass.TOPOLOGY, "topology", () -> world.call(Collective.NEIGHBOR_ALLTOALL, 0, false));
    Operand blocks = world.call(Collective.ALLGATHERV, 0, true).receive();
    int[] three = {0, 1, 2};
    assertFails(ErrorClass.COUNT, "-1", () -> blocks.set(BUFFER, 0, -1, TypeMap.LONG));
    assertFails(ErrorClass.COUNT, "2^63", () -> blocks.set(BUFFER, 0, 1L << 60, TypeMap.LONG));
    assertFails(
        ErrorClass.COUNT,
        "-2",
        () -> blocks.set(BUFFER, 0, new int[] {1, -2, 1}, three, TypeMap.LONG));
    assertFails(
        ErrorClass.ARG,
        "3 receive counts, but got 2",
        () -> blocks.set(BUFFER, 0, new int[2], three, TypeMap.LONG));
    CollCall reduction = world.call(Collective.ALLREDUCE, 0, true);
    reduction.receive().set(BUFFER, 0, 1, TypeMap.DOUBLE);
    reduction.op(Predefined.BAND);
    assertFails(ErrorClass.OP, "BAND", reduction::run);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void anOperationThatThrowsFailsTheCallAndHoldsNobodyUp(boolean blocking) {
    Ours.all()
        .run(
            4,
            rank -> {
              Collectives world = rank.world(1, null);
              CollCall call = Ours.sumOfRanks(rank, world, new long[1]);
              call.op(new Operation.Users(rank, true, (left, _) -> Math.floorDiv(left, 0)));
              ThrowingCallable run = blocking ? call::run : () -> rank.await(call.start());
              assertFails(ErrorClass.OP, "ArithmeticException", run);
              assertUsable(rank, world);
            });
  }

  @Test
  void oneArrayMayBeBothBuffers() {
    Ours.all()
        .run(
            3,
            rank -> {
              Collectives world = rank.world(1, null);
              long first = 10L * rank.index;
              long[] both = {first, first + 1, first + 2, -1};
              CollCall call = world.call(Collective.ALLTOALL, 0, false);
              call.send().set(both, 0, 1, TypeMap.LONG);
              call.receive().set(both, 8, 1, TypeMap.LONG);
              call.run();
              assertThat(both).containsExactly(first, rank.index, rank.index + 10, rank.index + 20);
              long[] terms = {1, 2, 3};
              call = world.call(Collective.ALLREDUCE, 0, false);
              call.send().set(terms, 0, 2, TypeMap.LONG);
              call.receive().set(terms, 8, 2, TypeMap.LONG);
              call.op(Predefined.SUM);
              call.run();
              assertThat(terms).containsExactly(1, 3, 6);
            });
  }

  @Test
  void aFunctionWithoutAProviderIsNamedWithTheReasons() {
    assertThatThrownBy(
            () ->
                CollContract.of(TunedComponent.class)
                    .run(2, rank -> rank.world(1, null).tableSwitch().selectNow()))
        .hasMessageContainingAll("no coll component provides", "allToAllw", "tuned");
  }

  @Test
  void aPersistentRequestStartsOnlyWhileInactive() {
    Ours.all()
        .run(
            1,
            rank -> {
              Collectives self = rank.world(1, null);
              PersistentCollective barrier = self.call(Collective.BARRIER, 0, false).persist();
              self.tableSwitch().hold();
              barrier.start();
              assertFails(ErrorClass.REQUEST, "already active", barrier::start);
              self.tableSwitch().release();
              rank.await(barrier);
              barrier.free();
              assertFails(ErrorClass.REQUEST, "freed", barrier::start);
            });
  }
}
