package org.jmca.cli.job;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BrokenLinksTest {
  private static final long LATER = BrokenLinks.COLLECTING_NANOS;

  private final List<RankState> ranks =
      IntStream.range(0, 4).mapToObj(rank -> new RankState(rank, 0)).toList();
  private final BrokenLinks links = new BrokenLinks();

  BrokenLinksTest() {
    ranks.forEach(rank -> rank.stage = RankState.Stage.IN_MPI);
  }

  @Test
  void aRankThatBlamesAllOthersGoesAlone() {
    blame(2, 0, 1, 3);

    assertThat(settle(LATER - 1)).isEmpty();
    assertThat(settle(LATER)).containsExactly(2);
    assertThat(settle(2 * LATER)).isEmpty();
  }

  @Test
  void oneThatBlamesThemInTurnTakesOnlyTheFirstWithIt() {
    blame(2, 0);
    assertThat(settle(LATER)).containsExactly(0);
    blame(2, 1);
    assertThat(settle(LATER)).containsExactly(2);
  }

  @Test
  void linksToTheDeadCountAgainstNobody() {
    blame(2, 0, 1);
    ranks.subList(0, 2).forEach(rank -> rank.stage = RankState.Stage.LOST);
    assertThat(settle(LATER)).isEmpty();
    blame(2, 3);
    assertThat(settle(LATER)).containsExactly(3);
  }

  private void blame(int teller, int... blamed) {
    IntStream.of(blamed).forEach(rank -> links.add(ranks.get(teller), ranks.get(rank), "", 0));
  }

  private List<Integer> settle(long now) {
    return links.settle(now).stream().map(culprit -> culprit.rank().rank).toList();
  }
}
