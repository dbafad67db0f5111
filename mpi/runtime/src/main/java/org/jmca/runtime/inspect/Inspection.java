package org.jmca.runtime.inspect;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.BooleanSupplier;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.Gatherers;
import org.jmca.base.Context;
import org.jmca.base.Param;
import org.jmca.base.Setting;
import org.jmca.runtime.Rank;
import org.jmca.runtime.RankCore;
import org.jmca.runtime.control.ControlChannel;
import org.jmca.runtime.control.Message;
import org.jmca.runtime.control.Reply;
import org.jmca.runtime.inspect.Observer.Threading;
import org.jmca.runtime.progress.Headroom;
import org.jmca.runtime.progress.ProgressEngine;
import org.jspecify.annotations.Nullable;

/** One rank's part in status queries and in finding deadlocks. It costs nothing until needed. */
public final class Inspection implements AutoCloseable {
  private static final Param<Boolean> DETECT_DEADLOCKS =
      Param.bool(
              "detect_deadlocks",
              true,
              "Ends a deadlocked job with a report of who waits for whom. Off, it hangs.")
          .level(2)
          .settable();
  private static final String STANCE = "inspect.stance";
  private static final String SNAPSHOT = "inspect.snapshot";
  private static final int REFEREE = 0;
  private static final int MOST_ASKERS = 32;
  private static final int DEADLOCKED = 1;
  private static final Duration ANSWER_TIME = Duration.ofSeconds(5);

  private final Rank rank;
  private final Context mpi;
  private final ControlChannel control;
  private final ProgressEngine progress;
  private final BooleanSupplier finalizing;
  private final Setting<Boolean> detects;
  private final Sentry lookout;
  private final Sentry judging;
  private final Map<String, Object> unshared = new ConcurrentHashMap<>();
  private volatile Threading threading = Threading.UNDECLARED;
  private volatile long lastRoundEnded = System.nanoTime();
  private @Nullable Referee referee;
  private @Nullable Sentry afterMain;
  private boolean closed;
  // Only the lookout's thread uses it. Null if the referee may have missed the last.
  private @Nullable Stance told;
  private boolean hasSpoken;
  private List<Integer> missedBefore = List.of();

  /** The rank must be whole once its control channel starts, and close that before this. */
  public Inspection(Rank rank, RankCore core, Context mpi, BooleanSupplier finalizing) {
    this.rank = rank;
    this.mpi = mpi;
    this.control = core.control();
    this.progress = core.progress();
    this.finalizing = finalizing;
    detects = mpi.setting(DETECT_DEADLOCKS);
    lookout = new Sentry("jmca-lookout-" + core.job().rank(), this::tellStance);
    judging = new Sentry("jmca-referee", () -> referee().round());
    control.serve(STANCE, this::hearStance);
    control.serve(SNAPSHOT, this::snapshot);
    control.serveTool("status", this::status);
    progress.waits().onLongWait(lookout::call);
    if (rank.ownsJvm()) {
      Thread main = OtherThreads.mainOr(progress.waits().firstCaller());
      core.service().executeAfter(main, () -> mainHasReturned(main, each -> !each.isDaemon()));
    }
  }

  public static void register(Context mpi) {
    mpi.setting(DETECT_DEADLOCKS);
  }

  /** The program has asked for a thread level: the highest, or one that has no calls at once. */
  public void declareThreads(boolean multiple) {
    threading = multiple ? Threading.MULTIPLE : Threading.ONE_CALLS_AT_A_TIME;
  }

  /** From now until Finalize, it watches the threads that keep the rank alive. */
  public synchronized void mainHasReturned(Thread main, Predicate<Thread> keepsAlive) {
    if (closed) {
      return;
    }
    Stragglers stragglers =
        new Stragglers(
            main,
            keepsAlive,
            threadsBeside(main, "stragglers."),
            report -> rank.abort(DEADLOCKED, report),
            report -> mpi.log().warn(rank.view().self() + " " + report));
    afterMain =
        new Sentry(
            "jmca-stragglers-" + rank.job().rank(),
            () -> {
              if (detects.get() && !rank.deferredClose().isPending()) {
                stragglers.round();
              }
              return true;
            });
    afterMain.call();
  }

  @Override
  public void close() {
    Sentry started;
    synchronized (this) {
      closed = true;
      started = afterMain;
    }
    if (started != null) {
      started.close();
    }
    lookout.close();
    judging.close();
  }

  private Observer observer() {
    OtherThreads threads = threadsBeside(progress.waits().firstCaller(), "threads.");
    return new Observer(rank, finalizing, threading, threads);
  }

  private OtherThreads threadsBeside(Thread first, String scratchName) {
    RankCore core = rank.view();
    Path scratch = core.jobFolder().resolve(scratchName + rank.job().rank());
    return new OtherThreads(
        first,
        core.sharedWithThreads() != null,
        scratch,
        Callbacks.in(Objects.requireNonNullElse(core.sharedWithThreads(), unshared)));
  }

  /** Returns whether to look again: while a long wait lasts, or the referee believes so. */
  private boolean tellStance() {
    Stance actual = progress.callFirst(observer()::stanceIfWaitingLong);
    Stance stance = detects.get() ? actual : Stance.FREE;
    endIfForsaken(stance);
    if (hasSpoken ? !stance.equals(told) : !stance.equals(Stance.FREE)) {
      hasSpoken = true;
      Message news = Message.of(rank.job().rank(), stance.encode());
      told = control.ask(REFEREE, STANCE, news, ANSWER_TIME).refusal() == null ? stance : null;
    }
    return !actual.equals(Stance.FREE) || (hasSpoken && told == null);
  }

  /**
   * The referee hears nothing from a rank that has left, and may be that rank. The second round
   * gives its last messages time to be taken in.
   */
  private void endIfForsaken(Stance stance) {
    List<Integer> missed = rank.deferredClose().isDeferred() ? missedPeers(stance) : List.of();
    if (!missed.isEmpty() && missed.equals(missedBefore)) {
      end("waits for rank " + missed.getFirst() + ", whose process has ended after MPI.Finalize");
    }
    missedBefore = missed;
  }

  /** Peers that have left, one of which would have to act. */
  private List<Integer> missedPeers(Stance stance) {
    int self = rank.job().rank();
    return stance.needs().stream()
        .flatMap(need -> need.choices().stream())
        .map(choice -> choice.stream().filter(peer -> peer != self).sorted().toList())
        .filter(peers -> !peers.isEmpty() && peers.stream().allMatch(rank.view().peers()::hasLeft))
        .findFirst()
        .orElse(List.of());
  }

  private Message hearStance(Message news) {
    referee().hear(news.integer(0), Stance.decode(news.message(1)));
    judging.call();
    return Message.EMPTY;
  }

  private synchronized Referee referee() {
    if (referee == null) {
      referee = new Referee(rank.job().size(), this::snapshotsOf, this::end, mpi.log()::warn);
    }
    return referee;
  }

  private NavigableMap<Integer, Snapshot> snapshotsOf(List<Integer> ranks) {
    // Each thread must have looked again since the last round ended, however loaded its host is.
    IntFunction<Message> request = _ -> Message.of(System.nanoTime() - lastRoundEnded);
    List<Future<List<Reply>>> batches;
    try (ExecutorService askers =
        Executors.newThreadPerTaskExecutor(
            Thread.ofPlatform()
                .name("jmca-referee")
                .daemon()
                .uncaughtExceptionHandler(Headroom::unlessForLackOfMemory)
                .factory())) {
      // Connections are made one after another, which is slow for hundreds.
      batches =
          ranks.stream()
              .gather(Gatherers.windowFixed(Math.ceilDiv(ranks.size(), MOST_ASKERS)))
              .map(some -> askers.submit(() -> control.ask(some, SNAPSHOT, request, ANSWER_TIME)))
              .toList();
    }
    lastRoundEnded = System.nanoTime();
    return Snapshot.of(
        batches.stream()
            .filter(batch -> batch.state() == Future.State.SUCCESS)
            .flatMap(batch -> batch.resultNow().stream())
            .toList());
  }

  private Message snapshot(Message request) {
    return observer().snapshot(request.number(0)).encode();
  }

  private Message status(Message words) {
    StatusPage page =
        new StatusPage(rank.job(), control.askAll(SNAPSHOT, Message.of(0), ANSWER_TIME));
    return Message.of(words.text(0).equals("json") ? page.json() : page.text());
  }

  private void end(String report) {
    // With the lock, the waiting thread cannot throw, and be blamed, before the report is in.
    progress.lockFirst();
    try {
      rank.abort(DEADLOCKED, report);
    } finally {
      progress.unlock();
    }
  }
}
