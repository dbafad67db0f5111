package org.jmca.runtime.swap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jmca.base.Scope;
import org.jmca.base.host.McaHost;
import org.jmca.runtime.control.ControlException;
import org.jmca.runtime.control.Handlers;
import org.jmca.runtime.control.Nothing;
import org.jmca.runtime.control.Reply;
import org.jmca.runtime.control.Topic;
import org.jmca.runtime.progress.Backoff;
import org.jmca.runtime.progress.ProgressEngine;
import org.jmca.runtime.progress.SleepingThreads;
import org.jmca.spi.hook.SwapRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Real participants with scripted swaps, over a network whose schedule follows from a seed. */
@Timeout(120)
class CoordinatorTest {
  private static final int RANKS = 4;
  private static final Topic<Integer, Integer> DOUBLE =
      new Topic<>("double", Integer.class, Integer.class);
  private static final Topic<Nothing, Nothing> PAUSING = JobSwap.step(JobSwap.PAUSE, Nothing.class);
  private static final List<String> COMMITTED =
      List.of("prepare", "double", "pause", "commit", "keep", "committed", "finish");

  private final Scope scope = new Scope("the job");
  @AutoClose private final McaHost host = McaHost.ofClasses();
  private final List<ScriptedRank> ranks =
      IntStream.range(0, RANKS).mapToObj(_ -> new ScriptedRank()).toList();
  private final List<Runnable> stragglers = new ArrayList<>();
  private final Set<Integer> dead = ConcurrentHashMap.newKeySet();
  private final Coordinator coordinator = coordinatorOn(0);
  private Random random = new Random(1);
  private volatile BiFunction<Integer, String, Fate> fates = (_, _) -> Fate.ARRIVES;

  /** What becomes of one request. */
  private enum Fate {
    ARRIVES,
    ARRIVES_LATE,
    LOSES_ITS_REPLY,
    IS_LOST
  }

  @AfterEach
  void close() {
    scope.close();
  }

  @Test
  void everyRankTakesEveryStepInOrder() {
    assertThat(order("a")).isEqualTo("stopped a");
    for (ScriptedRank rank : ranks) {
      assertThat(rank.events).isEqualTo(COMMITTED);
      assertThat(rank.history.records())
          .singleElement()
          .returns(true, SwapRecord::committed)
          .returns("stop a", SwapRecord::order);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"prepare", "double", "pause"})
  void aFailureOfAnyRankAtAStepAbortsAllAndSpoilsNoLaterChange(String step) {
    for (int failing = 0; failing < RANKS; failing++) {
      ranks.forEach(rank -> rank.events.clear());
      ranks.get(failing).failsIn = step;
      assertThatThrownBy(() -> order("bad"))
          .hasMessage("refused: rank " + failing + ": no " + step);
      for (ScriptedRank rank : ranks) {
        List<String> expected = new ArrayList<>(COMMITTED.subList(0, COMMITTED.indexOf(step) + 1));
        if (!rank.failsIn.equals("prepare")) {
          expected.addAll(List.of("drop", "abort", "finish"));
        }
        assertThat(rank.events).isEqualTo(expected);
      }
      ranks.get(failing).failsIn = "";
      assertThat(order("good")).isEqualTo("stopped good");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"commit", "keep", "committed"})
  void aRankThatFailsPastThePointOfReturnFailsAndTheOthersCommit(String step) {
    ranks.get(2).failsIn = step;
    order("a");
    assertThat(ranks.get(2).progress.failure())
        .hasMessageContainingAll("point of return", "no " + step);
    assertThat(ranks.get(1).events).isEqualTo(COMMITTED);
    assertThatThrownBy(() -> order("b")).hasMessageStartingWith("refused: rank 2: ");
  }

  @ParameterizedTest
  @ValueSource(strings = {"drop", "abort"})
  void soDoesOneThatCannotGoBack(String step) {
    ranks.get(1).failsIn = "pause";
    ranks.get(2).failsIn = step;
    assertThatThrownBy(() -> order("a")).hasMessage("refused: rank 1: no pause");
    assertThat(ranks.get(2).progress.failure()).hasMessageContaining("no " + step);
  }

  @Test
  void aModuleThatFailsToCloseChangesNoOutcome() {
    ranks.get(3).failsIn = "finish";
    assertThat(List.of(order("a"), order("b"))).containsExactly("stopped a", "stopped b");
    assertThat(ranks.get(3).progress.failure()).isNull();
  }

  @Test
  void aReasonThatAllGiveNamesNoRank() {
    ranks.forEach(rank -> rank.failsIn = "double");
    assertThatThrownBy(() -> order("a")).hasMessage("refused: no double");
  }

  @ParameterizedTest
  @ValueSource(strings = {"commit", "finish"})
  void aSuspendedRankIsNamedAndGetsTheVerdictWhenItComesBack(String step) {
    fates = (rank, asked) -> rank == 3 && asked.equals(step) ? Fate.IS_LOST : Fate.ARRIVES;
    assertThatThrownBy(() -> order("a"))
        .hasMessage("stopped a; not yet confirmed by rank 3: no answer");
    fates = (_, _) -> Fate.ARRIVES;
    order("b");
    assertThat(ranks).allSatisfy(rank -> assertThat(rank.kept).containsExactly("a", "b"));
  }

  @Test
  void aRankThatFinalizesGivesUpTheChangeUnderWay() {
    fates =
        (rank, step) -> {
          if (rank == 1 && step.equals("pause")) {
            ranks.get(1).participant.close();
          }
          return Fate.ARRIVES;
        };
    assertThatThrownBy(() -> order("a")).hasMessage("refused: rank 1: it has finalized");
    assertThat(ranks)
        .allSatisfy(rank -> assertThat(rank.events).endsWith("drop", "abort", "finish"));
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void whateverIsLostLateOrRepeatedAllRanksKeepTheSameChanges(long seed) {
    random = new Random(seed);
    // A verdict that is lost costs a pause, so that happens less often.
    fates =
        (rank, step) ->
            rank == 0 || random.nextInt(step.matches("commit|abort|finish") ? 100 : 12) > 0
                ? Fate.ARRIVES
                : Fate.values()[random.nextInt(Fate.values().length)];
    List<String> done = Collections.synchronizedList(new ArrayList<>());
    try (ExecutorService rivals = Executors.newFixedThreadPool(3)) {
      IntStream.range(0, 60)
          .forEach(
              number ->
                  rivals.execute(
                      () -> {
                        if (isCommitted("c" + number)) {
                          done.add("c" + number);
                        }
                      }));
    }
    fates = (_, _) -> Fate.ARRIVES;
    order("last");
    done.add("last");
    stragglers.forEach(Runnable::run);

    assertThat(done).hasSizeBetween(10, 55);
    assertThat(ranks.getFirst().kept).containsExactlyInAnyOrderElementsOf(done);
    for (ScriptedRank rank : ranks) {
      assertThat(rank.kept).isEqualTo(ranks.getFirst().kept);
      assertThat(String.join(" ", rank.events) + " ")
          .matches("(prepare (double )*(pause )*(commit keep committed|drop abort) finish )+");
      assertThat(rank.participant.part()).isNull();
    }
  }

  /** The coordinator dies after each number of its requests, in the middle of a round. */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theNextRankEndsTheChangeOfADeadCoordinatorAlikeOnAllRanks(boolean restArrivesLate) {
    int requestsOfOneChange = 5 * RANKS;
    Set<Boolean> outcomes = new HashSet<>();
    for (int delivered = 0; delivered <= requestsOfOneChange; delivered++) {
      CoordinatorTest job = new CoordinatorTest();
      try (Scope _ = job.scope;
          McaHost _ = job.host) {
        outcomes.add(job.survivesDeathAfter(delivered, restArrivesLate));
      }
    }
    assertThat(outcomes).containsExactlyInAnyOrder(true, false);
  }

  /** Returns whether the change was committed. */
  private boolean survivesDeathAfter(int delivered, boolean restArrivesLate) {
    random = new Random(delivered);
    AtomicInteger left = new AtomicInteger(delivered);
    List<Runnable> lastWords = new ArrayList<>();
    Coordinator doomed =
        new Coordinator(
            new Coordinator.Participants() {
              @Override
              public List<Reply<byte[]>> ask(
                  List<Integer> asked, IntFunction<Participant.Step> stepFor, Duration limit) {
                List<Reply<byte[]>> replies = new ArrayList<>();
                boolean wasAlive = left.get() >= 0;
                for (int rank : asked) {
                  Participant.Step step = stepFor.apply(rank);
                  if (left.getAndDecrement() > 0) {
                    replies.add(deliver(rank, step));
                  } else {
                    if (wasAlive) {
                      lastWords.add(() -> deliver(rank, step));
                    }
                    replies.add(Reply.refused(rank, "its caller has died"));
                  }
                }
                return replies;
              }

              @Override
              public List<Integer> living() {
                return left.get() < 0 ? List.of() : List.of(0, 1, 2, 3);
              }
            },
            0,
            ranks.getFirst().participant,
            () -> Duration.ofSeconds(20));
    var _ = catchThrowable(() -> doomed.answer(Order.of(Order.Verb.STOP, "a", "", 0)));
    dead.add(0);
    fates =
        (_, step) -> {
          if (restArrivesLate && step.matches("commit|abort")) {
            lastWords.forEach(Runnable::run);
          }
          return Fate.ARRIVES;
        };

    assertThat(coordinatorOn(1).answer(Order.of(Order.Verb.STOP, "b", "", 1)))
        .isEqualTo("stopped b");

    List<String> kept = ranks.get(1).kept;
    assertThat(kept).isIn(List.of("b"), List.of("a", "b"));
    for (ScriptedRank rank : ranks.subList(1, RANKS)) {
      assertThat(rank.kept).as("after %d requests", delivered).isEqualTo(kept);
      assertThat(String.join(" ", rank.events) + " ")
          .matches("(prepare (double )*(pause )*(commit keep committed|drop abort) finish )+");
    }
    return kept.contains("a");
  }

  @Test
  void aRankThatDiesAfterTheDecisionIsNotWaitedFor() {
    fates =
        (rank, step) -> {
          if (step.equals("commit")) {
            dead.add(2);
          }
          return dead.contains(rank) ? Fate.IS_LOST : Fate.ARRIVES;
        };

    assertThat(List.of(order("a"), order("b"))).containsExactly("stopped a", "stopped b");
    assertThat(ranks.get(3).kept).containsExactly("a", "b");
  }

  private Coordinator coordinatorOn(int rank) {
    Coordinator.Participants job =
        new Coordinator.Participants() {
          @Override
          public List<Reply<byte[]>> ask(
              List<Integer> asked, IntFunction<Participant.Step> stepFor, Duration limit) {
            return CoordinatorTest.this.ask(asked, stepFor);
          }

          @Override
          public List<Integer> living() {
            return IntStream.range(0, RANKS).boxed().filter(each -> !dead.contains(each)).toList();
          }
        };
    return scope.own(
        new Coordinator(job, rank, ranks.get(rank).participant, () -> Duration.ofSeconds(20)));
  }

  private String order(String subject) {
    return coordinator.answer(Order.of(Order.Verb.STOP, subject, "", 0));
  }

  private boolean isCommitted(String subject) {
    try {
      return order(subject).startsWith("stopped");
    } catch (ControlException told) {
      return told.getMessage().startsWith("stopped");
    }
  }

  /** Requests that were late arrive between the others. */
  private List<Reply<byte[]>> ask(List<Integer> asked, IntFunction<Participant.Step> stepFor) {
    List<Integer> schedule = new ArrayList<>(asked);
    Collections.shuffle(schedule, random);
    Map<Integer, Reply<byte[]>> replies = new HashMap<>();
    for (int rank : schedule) {
      if (!stragglers.isEmpty() && random.nextInt(8) == 0) {
        stragglers.remove(random.nextInt(stragglers.size())).run();
      }
      Participant.Step step = stepFor.apply(rank);
      Fate fate = fates.apply(rank, step.name());
      replies.put(rank, Reply.refused(rank, "no answer"));
      switch (fate) {
        case ARRIVES -> replies.put(rank, deliver(rank, step));
        case ARRIVES_LATE -> stragglers.add(() -> deliver(rank, step));
        case LOSES_ITS_REPLY -> deliver(rank, step);
        case IS_LOST -> {}
      }
    }
    return asked.stream().map(replies::get).toList();
  }

  private Reply<byte[]> deliver(int rank, Participant.Step step) {
    try {
      return new Reply<>(rank, ranks.get(rank).participant.answer(step), null);
    } catch (RuntimeException refused) {
      return Reply.refused(rank, refused.getMessage());
    }
  }

  private final class ScriptedRank implements JobSwap {
    final List<String> events = new CopyOnWriteArrayList<>();
    final List<String> kept = new CopyOnWriteArrayList<>();
    final History history = new History();
    final ProgressEngine progress = new ProgressEngine(new SleepingThreads(), Backoff.SHARED_CORE);
    final Participant participant =
        scope.own(
            new Participant(this::prepare, progress, history, host.mca().context("mpi").log()));
    volatile String failsIn = "";

    private Participant.Part prepare(Order order) {
      note("prepare");
      Runnable keep =
          () -> {
            note("keep");
            kept.add(order.subject());
          };
      return new Participant.Part("stopped " + order.subject(), this, keep, () -> note("drop"));
    }

    @Override
    public void lead(Rounds rounds) {
      assertThat(rounds.runEach(DOUBLE, rank -> rank))
          .isNotEmpty()
          .allSatisfy((rank, doubled) -> assertThat(doubled).isEqualTo(2 * rank));
      rounds.run(PAUSING);
    }

    @Override
    public Handlers steps() {
      return new Handlers()
          .on(
              DOUBLE,
              number -> {
                note("double");
                return 2 * number;
              })
          .run(PAUSING, _ -> note("pause"));
    }

    @Override
    public void commit() {
      note("commit");
    }

    @Override
    public void committed() {
      note("committed");
    }

    @Override
    public void abort() {
      note("abort");
    }

    @Override
    public void finish() {
      note("finish");
    }

    private void note(String event) {
      events.add(event);
      if (event.equals(failsIn)) {
        throw new IllegalStateException("no " + event);
      }
    }
  }
}
