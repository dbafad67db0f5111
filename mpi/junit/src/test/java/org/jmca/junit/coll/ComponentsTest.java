package org.jmca.junit.coll;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jmca.spi.coll.Collective.ALLGATHER;
import static org.jmca.spi.coll.Collective.ALLREDUCE;
import static org.jmca.spi.coll.Collective.BARRIER;
import static org.jmca.spi.coll.Collective.BCAST;
import static org.jmca.spi.coll.Collective.REDUCE;

import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jmca.base.McaComponent;
import org.jmca.base.Offer;
import org.jmca.runtime.coll.Collectives;
import org.jmca.runtime.coll.Table;
import org.jmca.spi.coll.Call;
import org.jmca.spi.coll.CollComponent;
import org.jmca.spi.coll.CollContext;
import org.jmca.spi.coll.CollModule;
import org.jmca.spi.coll.Collective;
import org.jmca.spi.coll.Planner;
import org.jmca.spi.coll.Schedule;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** basic, self, inter and han keep the contract. */
class ComponentsTest {
  private static final Collective[] TWO_LEVEL = {BARRIER, BCAST, REDUCE, ALLREDUCE, ALLGATHER};

  @TestFactory
  Stream<DynamicTest> basic() {
    return Ours.all().with("coll", "basic").counts(_ -> new int[] {0, 1, 35}).tests();
  }

  @Test
  void self() {
    Ours.all().check(1);
  }

  @TestFactory
  Stream<DynamicTest> inter() {
    return Ours.all().betweenGroups().counts(_ -> new int[] {0, 1, 35}).tests();
  }

  @Test
  void aComponentWhoseTeamLacksAProviderDeclines() {
    CollContract noBasic = Ours.all().with("coll", "inter,tuned").betweenGroups();
    assertThatThrownBy(() -> noBasic.functions(BARRIER).check(4))
        .hasStackTraceContaining("coll/inter: declined: for its team, no coll component provides");
  }

  @TestFactory
  Stream<DynamicTest> hanWithRunsOfRanks() {
    return Ours.all().functions(TWO_LEVEL).hosts(rank -> "host" + rank / 3).tests();
  }

  @TestFactory
  Stream<DynamicTest> hanWithRanksDealtRound() {
    return Ours.all().functions(TWO_LEVEL).hosts(rank -> "host" + rank % 3).tests();
  }

  @ParameterizedTest
  @EnumSource(names = {"REDUCE", "ALLREDUCE", "REDUCE_SCATTER"})
  void collectivesBuiltFromTeamsKeepTheBoundOnScratch(Collective function) {
    IntFunction<int[]> counts = _ -> new int[] {function == REDUCE ? 300_000 : 20_000};
    Ours.all().functions(function).counts(counts).betweenGroups().check(5);
    Ours.all().functions(function).counts(counts).hosts(rank -> "host" + rank / 2).check(8);
  }

  @ParameterizedTest
  @EnumSource(names = {"BARRIER", "BCAST", "REDUCE", "ALLREDUCE", "ALLGATHER"})
  void hanSendsFewerMessagesBetweenHosts(Collective function) {
    CollContract contract = Ours.all().functions(function).hosts(rank -> "host" + rank % 3);
    Map<String, Long> with = contract.check(12);
    Map<String, Long> without = contract.with("coll", "^han").check(12);
    String between = "coll_base_messages_between_hosts";
    assertThat(with.get("coll_han_calls")).isPositive();
    assertThat(with.get(between)).isLessThan(without.get(between));
  }

  @ParameterizedTest
  @CsvSource({"1, all of its ranks are on one host", "4, no host has more than one of its ranks"})
  void hanDeclinesWhereItCannotHelp(int hosts, String reason) {
    Ours.all()
        .hosts(rank -> "host" + rank % hosts)
        .run(
            4,
            rank -> {
              Collectives world = rank.world(1, null);
              world.tableSwitch().selectNow();
              Table table = world.tableSwitch().tables().getFirst();
              assertThat(table.providers(BCAST)).containsExactly("tuned", "basic");
              assertThat(table.selection().explain()).contains(reason);
            });
  }

  /** Claims a bcast and sends nothing. */
  @McaComponent(framework = "coll", name = "idle", priority = 90)
  public static final class Idle implements CollComponent, CollModule {
    @Override
    public Offer<CollModule> query(CollContext context) {
      return Offer.of(this);
    }

    @Override
    public boolean provides(Collective collective) {
      return true;
    }

    @Override
    public void plan(Call call, Schedule schedule, Planner next) {
      schedule.await();
    }
  }

  @Test
  void theKitCatchesAComponentThatDoesNothing() {
    assertThatThrownBy(() -> CollContract.of(Idle.class).functions(BCAST).check(3))
        .hasMessageContaining("of the receive buffer is 6a6a");
    assertThatThrownBy(() -> CollContract.of(Idle.class).functions(BARRIER).check(9))
        .hasMessageContaining("left a barrier before");
  }
}
