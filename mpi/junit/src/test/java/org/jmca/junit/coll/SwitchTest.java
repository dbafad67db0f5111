package org.jmca.junit.coll;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Phaser;
import org.jmca.runtime.coll.Collectives;
import org.jmca.runtime.coll.PersistentCollective;
import org.jmca.runtime.coll.Position;
import org.jmca.spi.Request;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Members that are at different points of their collectives switch modules at the same one. */
class SwitchTest {
  private static final int RANKS = 4;
  private static final long SUM = 6;

  private final Phaser together = new Phaser(RANKS);
  private final Map<Integer, Position> positions = new ConcurrentHashMap<>();

  private void switchTo(
      String algorithm, SimulatedRank rank, Collectives world, Runnable whileHeld) {
    positions.put(rank.index, world.tableSwitch().hold());
    whileHeld.run();
    together.arriveAndAwaitAdvance();
    Position agreed = positions.values().stream().reduce(Position.START, Position::max);
    together.arriveAndAwaitAdvance();
    rank.mca.prepareWrite("coll_tuned_allreduce_algorithm", algorithm).run();
    world
        .tableSwitch()
        .switchAt(
            agreed, rank.selector.prepare(world.comm(), rank.selector.components().instances()));
  }

  private static void assertServed(Map<String, Long> counters, String algorithm, int calls) {
    assertThat(counters)
        .containsEntry("coll_tuned_allreduce_" + algorithm + "_calls", (long) calls * RANKS);
  }

  @Test
  @Timeout(120)
  void thoseBehindUseTheOldModulesUpToTheHighestCount() {
    Map<String, Long> counters = Ours.dynamic().run(RANKS, this::beginAsManyAsTheRank);
    assertServed(counters, "recursive_doubling", 3);
    assertServed(counters, "ring", 2);
  }

  private void beginAsManyAsTheRank(SimulatedRank rank) {
    Collectives world = rank.world(1, null);
    long[][] sums = new long[5][8];
    List<Request> requests = new ArrayList<>();
    Runnable next = () -> requests.add(Ours.sumOfRanks(rank, world, sums[requests.size()]).start());
    while (requests.size() < rank.index) {
      next.run();
    }
    switchTo("ring", rank, world, next);
    assertThat(world.tableSwitch().tables()).hasSize(2);
    while (requests.size() < sums.length) {
      next.run();
    }
    requests.forEach(rank::await);
    assertThat(Arrays.stream(sums).flatMapToLong(Arrays::stream)).containsOnly(SUM);
    assertThat(world.tableSwitch().tables()).hasSize(1);
    rank.selector.closeDrained();
    assertThat(rank.selector.components().selections()).hasSize(1);
  }

  @Test
  @Timeout(120)
  void eachPersistentRequestSwitchesAtItsOwnHighestStart() {
    Map<String, Long> counters = Ours.dynamic().run(RANKS, this::startInDifferentOrders);
    assertServed(counters, "recursive_doubling", 2);
    assertServed(counters, "ring", 1);
    assertServed(counters, "rabenseifner", 3);
  }

  private void startInDifferentOrders(SimulatedRank rank) {
    Collectives world = rank.world(1, null);
    long[][] sums = new long[3][8];
    List<PersistentCollective> requests =
        Arrays.stream(sums).map(sum -> Ours.sumOfRanks(rank, world, sum).persist()).toList();
    if (rank.index < 2) {
      requests.get(rank.index).start();
    }
    switchTo("ring", rank, world, () -> {});
    if (rank.index == 2) {
      requests.get(2).start();
    }
    switchTo("rabenseifner", rank, world, () -> {});
    for (int round = 0; round < 2; round++) {
      for (int i = 0; i < requests.size(); i++) {
        if (round > 0 || i != rank.index) {
          Arrays.fill(sums[i], 0);
          requests.get(i).start();
        }
      }
      requests.forEach(rank::await);
      assertThat(Arrays.stream(sums).flatMapToLong(Arrays::stream)).containsOnly(SUM);
      assertThat(world.tableSwitch().tables()).hasSize(1);
    }
  }

  @Test
  void aRequestThatOneMemberHasFreedKeepsTheOldModules() {
    Position freed = new Position(2, Map.of(1L, 4L));
    Position behind = new Position(2, Map.of(0L, 7L, 1L, 3L));
    assertThat(behind.max(freed)).isEqualTo(freed);
    assertThat(Position.START.max(behind)).isEqualTo(behind);
  }

  @Test
  void aFreedCommunicatorKeepsItsModulesUntilItsLastCallEnds() {
    Ours.all()
        .run(
            RANKS,
            rank -> {
              Collectives world = rank.world(1, null);
              long[] sum = new long[1];
              Request pending = Ours.sumOfRanks(rank, world, sum).start();
              world.close();
              rank.await(pending);
              rank.selector.closeDrained();
              assertThat(sum).containsExactly(SUM);
              assertThat(rank.selector.communicators()).isEmpty();
              assertThat(rank.selector.components().selections()).isEmpty();
            });
  }
}
