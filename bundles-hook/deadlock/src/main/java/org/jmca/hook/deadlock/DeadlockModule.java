package org.jmca.hook.deadlock;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.Gatherers;
import org.jmca.base.Setting;
import org.jmca.spi.hook.Dependencies;
import org.jmca.spi.hook.HookComponent;
import org.jmca.spi.hook.HookContext;
import org.jmca.spi.hook.HookContext.Answer;
import org.jmca.spi.hook.HookModule;
import org.jmca.spi.hook.RankSnapshot;
import org.jmca.spi.hook.WaitView;
import org.jmca.support.thread.LibraryGroup;
import org.jspecify.annotations.Nullable;

/** One rank's part: it tells the first living rank on whom it depends, and that one judges. */
final class DeadlockModule implements HookModule {
  private record News(int rank, Dependencies dependencies) {}

  private record Heard() {}

  private record SnapshotRequest(long idleNanos) {}

  private static final int MOST_ASKERS = 32;
  private static final int DEADLOCKED = 1;
  private static final Duration ANSWER_TIME = Duration.ofSeconds(5);

  private final HookContext context;
  private final WaitView waits;
  private final int rank;
  private final Setting<Boolean> detects;
  private final Callbacks callbacks;
  private final DeadlockDetector detector;
  private final PeriodicCheck telling;
  private final PeriodicCheck judging;
  private volatile long lastRoundEnded = System.nanoTime();

  // Only the telling thread uses these. The first is null if the judge may have missed the last
  // news.
  private @Nullable Dependencies told;
  private boolean hasSpoken;
  private int judge;
  private List<Integer> missedBefore = List.of();

  DeadlockModule(HookContext context) {
    this.context = context;
    this.waits = context.waits();
    this.rank = context.job().rank();
    detects = context.setting(HookComponent.DETECT_DEADLOCKS);
    callbacks = Callbacks.sharedThrough(context.rank().sharedWithThreads(), context.scope());
    detector =
        new DeadlockDetector(
            context.job().size(),
            context.rank()::hasLost,
            this::snapshotsOf,
            this::end,
            context.log()::warn);
    judging = context.scope().own(new PeriodicCheck("jmca-deadlock-detector", detector::round));
    telling = context.scope().own(new PeriodicCheck("jmca-deadlock-" + rank, this::tell));
    context.serve(News.class, Heard.class, this::hear);
    context.serve(
        SnapshotRequest.class, RankSnapshot.class, request -> snapshot(request.idleNanos()));
  }

  @Override
  public void onLongWait() {
    telling.call();
  }

  @Override
  public void onMainReturned(Thread main, Predicate<Thread> keepsAlive) {
    LingeringThreads lingering =
        new LingeringThreads(
            main,
            keepsAlive,
            threadsBeside(main, "lingering."),
            this::end,
            report -> context.log().warn(context.rank().self() + " " + report));
    BooleanSupplier round =
        () -> {
          if (detects.get() && !waits.isProgramOver()) {
            lingering.round();
          }
          return true;
        };
    context.scope().own(new PeriodicCheck("jmca-after-main-" + rank, round)).call();
  }

  /** Returns whether to look again: while a long wait lasts, or the judge believes so. */
  private boolean tell() {
    Dependencies actual = waits.dependencies();
    Dependencies shown = detects.get() ? actual : Dependencies.NONE;
    endIfPeerHasLeft(shown);
    while (context.rank().hasLost(judge)) {
      judge++;
      told = null;
    }
    if (hasSpoken ? !shown.equals(told) : !shown.equals(Dependencies.NONE)) {
      hasSpoken = true;
      var answer =
          context.ask(List.of(judge), new News(rank, shown), Heard.class, ANSWER_TIME).getFirst();
      told = answer.refusal() == null ? shown : null;
    }
    return !actual.equals(Dependencies.NONE) || (hasSpoken && told == null);
  }

  /**
   * The judging rank hears nothing from a rank that has left, and may be that rank. The second
   * round gives its last messages time to be taken in.
   */
  private void endIfPeerHasLeft(Dependencies dependencies) {
    List<Integer> missed =
        dependencies.needs().stream()
            .flatMap(need -> need.choices().stream())
            .map(choice -> choice.stream().filter(peer -> peer != rank).sorted().toList())
            .filter(peers -> !peers.isEmpty() && peers.stream().allMatch(waits::hasLeft))
            .findFirst()
            .orElse(List.of());
    if (!missed.isEmpty() && missed.equals(missedBefore)) {
      end("waits for rank " + missed.getFirst() + ", whose process has ended after MPI.Finalize");
    }
    missedBefore = missed;
  }

  private Heard hear(News news) {
    detector.hear(news.rank(), news.dependencies());
    judging.call();
    return new Heard();
  }

  private NavigableMap<Integer, RankSnapshot> snapshotsOf(List<Integer> ranks) {
    List<Future<List<Answer<RankSnapshot>>>> batches;
    try (ExecutorService askers =
        Executors.newThreadPerTaskExecutor(
            task -> LibraryGroup.newThread("jmca-deadlock-detector", task))) {
      // Connections are made one after another, which is slow for hundreds.
      batches =
          ranks.stream()
              .gather(Gatherers.windowFixed(Math.ceilDiv(ranks.size(), MOST_ASKERS)))
              .map(some -> askers.submit(() -> askForSnapshots(some)))
              .toList();
    }
    lastRoundEnded = System.nanoTime();
    NavigableMap<Integer, RankSnapshot> snapshots = new TreeMap<>();
    for (Future<List<Answer<RankSnapshot>>> batch : batches) {
      if (batch.state() == Future.State.SUCCESS) {
        batch.resultNow().stream()
            .filter(answer -> answer.value() != null)
            .forEach(answer -> snapshots.put(answer.rank(), requireNonNull(answer.value())));
      }
    }
    return snapshots;
  }

  /** Each thread must have looked again since the last round ended, however loaded its host is. */
  private List<Answer<RankSnapshot>> askForSnapshots(List<Integer> ranks) {
    return context.ask(
        ranks,
        new SnapshotRequest(System.nanoTime() - lastRoundEnded),
        RankSnapshot.class,
        ANSWER_TIME);
  }

  /** The runtime's snapshot, with what the JVM's other threads and callbacks add to the doubt. */
  private RankSnapshot snapshot(long idleNanos) {
    // First, so that a thread which has ended since has left its traffic in the counts.
    OtherThreads threads = threadsBeside(waits.initCaller(), "threads.");
    List<Thread> waiting = waits.waitingThreads();
    List<Thread> others = waits.mayOtherThreadsCall() ? threads.beside(waiting) : List.of();
    Optional<String> caller =
        others.stream()
            .map(Thread::getName)
            .sorted()
            .findFirst()
            .map(name -> "the thread \"" + name + '"');
    if (caller.isEmpty() && waits.mayOtherThreadsCall() && waits.doubt().isEmpty()) {
      caller = threads.unlistedBeside(waiting);
    }
    boolean computing = others.stream().anyMatch(threads::computes);

    RankSnapshot own = waits.snapshot(idleNanos);
    String doubt =
        own.doubt().isEmpty() && !own.dependencies().finalizing()
            ? caller.map(name -> name + " may call MPI").orElse("")
            : own.doubt();
    return new RankSnapshot(
        own.host(),
        own.pid(),
        own.dependencies(),
        own.activities(),
        own.load(),
        computing ? List.of() : own.blockedIn(),
        doubt,
        own.nearMisses());
  }

  private OtherThreads threadsBeside(Thread first, String scratchName) {
    Path scratch = context.job().folder().resolve(scratchName + rank);
    return new OtherThreads(first, context.rank().sharedWithThreads() != null, scratch, callbacks);
  }

  private void end(String report) {
    context.endJob(DEADLOCKED, report);
  }
}
