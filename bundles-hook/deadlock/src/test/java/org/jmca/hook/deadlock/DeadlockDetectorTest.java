package org.jmca.hook.deadlock;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntFunction;
import org.jmca.spi.hook.Activity;
import org.jmca.spi.hook.Dependencies;
import org.jmca.spi.hook.Load;
import org.jmca.spi.hook.Need;
import org.jmca.spi.hook.RankSnapshot;
import org.junit.jupiter.api.Test;

/** Ranks 0 and 1 wait for each other. Each case changes one thing about rank 1's snapshots. */
class DeadlockDetectorTest {
  private static final int ROUNDS = 20;

  private final List<String> verdicts = new ArrayList<>();
  private int snapshots;

  @Test
  void twoEqualSnapshotsEndTheJob() {
    judge(_ -> second(List.of(1L), 0, ""));
    assertThat(verdicts).containsExactly("end");
    assertThat(snapshots).isEqualTo(2);
  }

  @Test
  void aFragmentOnItsWayDoesNot() {
    judge(_ -> second(List.of(1L), 1, ""));
    assertThat(verdicts).isEmpty();
  }

  @Test
  void norDoesAnotherWaitThatLooksTheSame() {
    judge(nth -> second(List.of((long) nth), 0, ""));
    assertThat(verdicts).isEmpty();
  }

  @Test
  void norARankThatIsNotAtRest() {
    judge(_ -> second(List.of(), 0, ""));
    assertThat(verdicts).isEmpty();
  }

  @Test
  void doubtWarnsOnceAndThenAsksSeldom() {
    judge(_ -> second(List.of(1L), 0, "it has a thread"));
    assertThat(verdicts).containsExactly("warn");
    assertThat(snapshots).isEqualTo(2);
  }

  @Test
  void ranksThatWaitForOneThatComputesAreNeverAsked() {
    DeadlockDetector referee = referee(_ -> second(List.of(1L), 0, ""));
    for (int rank = 0; rank < 255; rank++) {
      referee.hear(rank, waitingFor(rank + 1));
    }
    assertThat(referee.round()).isFalse();
    assertThat(snapshots).isZero();
  }

  @Test
  void ranksThatGetStuckAMomentLaterAreInTheReport() {
    DeadlockDetector referee =
        new DeadlockDetector(
            4,
            _ -> false,
            ranks -> {
              var answers = new TreeMap<Integer, RankSnapshot>();
              ranks.forEach(rank -> answers.put(rank, snapshot(rank ^ 1, List.of(1L), 0, "")));
              return answers;
            },
            verdicts::add,
            verdicts::add);
    for (int pair = 0; pair < 4; pair += 2) {
      referee.hear(pair, waitingFor(pair + 1));
      referee.hear(pair + 1, waitingFor(pair));
      assertThat(referee.round()).isTrue();
    }
    assertThat(referee.round()).isFalse();
    assertThat(verdicts).singleElement().asString().contains("ranks 0-3 wait");
  }

  private void judge(IntFunction<RankSnapshot> ofSecond) {
    DeadlockDetector referee = referee(ofSecond);
    referee.hear(0, waitingFor(1));
    referee.hear(1, waitingFor(0));
    int rounds = 0;
    while (rounds < ROUNDS && referee.round()) {
      rounds++;
    }
  }

  private DeadlockDetector referee(IntFunction<RankSnapshot> ofSecond) {
    RankSnapshot first = snapshot(1, List.of(1L), 0, "");
    return new DeadlockDetector(
        2,
        _ -> false,
        _ -> new TreeMap<>(Map.of(0, first, 1, ofSecond.apply(snapshots++))),
        _ -> verdicts.add("end"),
        _ -> verdicts.add("warn"));
  }

  private static RankSnapshot second(List<Long> blockedIn, long sent, String doubt) {
    return snapshot(0, blockedIn, sent, doubt);
  }

  private static RankSnapshot snapshot(int peer, List<Long> blockedIn, long sent, String doubt) {
    Activity activity = new Activity(Activity.State.WAITING, "main", "recv", "", 0, "", false);
    Load load = new Load(1, 0, 0, 0, new TreeMap<>(Map.of(peer, new Load.Flow(sent, 0, ""))));
    return new RankSnapshot(
        "", 0, waitingFor(peer), List.of(activity), load, blockedIn, doubt, List.of());
  }

  private static Dependencies waitingFor(int peer) {
    return new Dependencies(List.of(Need.anyOf(Set.of(peer))), Set.of(), Set.of(), false);
  }
}
