package org.jmca.runtime.swap;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.jmca.base.Log;
import org.jmca.runtime.control.ControlException;
import org.jmca.runtime.control.Handlers;
import org.jmca.runtime.control.Nothing;
import org.jmca.runtime.control.Topic;
import org.jmca.runtime.progress.ProgressEngine;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.hook.SwapRecord;
import org.jspecify.annotations.Nullable;

/** One rank's part in the numbered changes. A request that comes late or twice does no harm. */
final class Participant implements AutoCloseable {
  /** A step of the change with that number, and its encoded input. */
  @SuppressWarnings("ArrayRecordComponent") // never compared
  record Step(int coordinator, long number, String name, byte[] input) {}

  /** The latest change that a rank has heard of, for a coordinator that takes over. */
  record Standing(long number, boolean committed, String outcome) {}

  static final Topic<Step, byte[]> TOPIC = new Topic<>("swap.step", Step.class, byte[].class);
  static final Topic<Order, Nothing> PREPARE = new Topic<>("prepare", Order.class, Nothing.class);

  // Each of these has the outcome, in words for the user.
  static final Topic<String, Nothing> COMMIT = new Topic<>("commit", String.class, Nothing.class);
  static final Topic<String, Nothing> ABORT = new Topic<>("abort", String.class, Nothing.class);
  static final Topic<String, Nothing> FINISH = new Topic<>("finish", String.class, Nothing.class);

  static final Topic<Nothing, Standing> STANDING = JobSwap.step("standing", Standing.class);

  private static final long CLOSE_SECONDS = 5;

  /** Makes a rank's part in a change, or throws having changed nothing. */
  interface Preparer {
    Part prepare(Order order);
  }

  /** A prepared change: what it will have done, its swap, and what decides on its components. */
  record Part(String outcome, JobSwap swap, Runnable commit, Runnable abort) {}

  private final ReentrantLock turn = new ReentrantLock();
  private final Preparer preparer;
  private final ProgressEngine progress;
  private final History history;
  private final Log log;
  private volatile @Nullable Part part;
  private volatile boolean closed;
  private Handlers steps = new Handlers();
  private long current;
  private volatile long decided;
  private int coordinator;
  private Standing verdict = new Standing(0, false, "");
  private String order = "";
  private long pausedAt;
  private @Nullable SwapRecord record;

  Participant(Preparer preparer, ProgressEngine progress, History history, Log log) {
    this.preparer = preparer;
    this.progress = progress;
    this.history = history;
    this.log = log;
  }

  /** From its preparation until it has finished. */
  @Nullable Part part() {
    return part;
  }

  /** The number of the latest change that is committed or aborted here. */
  long decided() {
    return decided;
  }

  byte[] answer(Step step) {
    long number = step.number();
    Handlers own =
        new Handlers()
            .run(PREPARE, asked -> prepare(number, asked))
            .run(COMMIT, outcome -> decide(number, true, outcome))
            .run(ABORT, outcome -> decide(number, false, outcome))
            .run(FINISH, _ -> finish(number))
            .on(STANDING, _ -> current > decided ? new Standing(current, false, "") : verdict);
    turn.lock();
    try {
      // The last words of a coordinator that has died may come after its successor's first.
      if (step.coordinator() < coordinator) {
        throw new ControlException("rank " + coordinator + " has taken over");
      }
      coordinator = step.coordinator();
      return own.has(step.name()) ? own.answer(step.name(), step.input()) : take(step);
    } finally {
      turn.unlock();
    }
  }

  /** Gives up a change that is under way, unless a component hangs in it. */
  @Override
  public void close() {
    closed = true;
    boolean interrupted = Thread.interrupted();
    try {
      if (turn.tryLock(CLOSE_SECONDS, TimeUnit.SECONDS)) {
        try {
          decide(current, false, "the job has ended");
          finish(current);
        } finally {
          turn.unlock();
        }
      }
    } catch (InterruptedException _) {
      interrupted = true;
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private void prepare(long number, Order asked) {
    requireUndecided(number);
    current = number;
    order = asked.toString();
    pausedAt = 0;
    Part made = preparer.prepare(asked);
    part = made;
    steps = made.swap().steps();
    steps.warmUp();
  }

  private byte[] take(Step step) {
    // It is delivered until all have taken it, so a rank that has failed must not refuse it.
    if (!step.name().equals(CollSteps.FILL_STEP) || progress.failure() == null) {
      requireUndecided(step.number());
    }
    if (step.name().equals(JobSwap.PAUSE) && pausedAt == 0) {
      pausedAt = System.nanoTime();
    }
    return steps.answer(step.name(), step.input());
  }

  private void requireUndecided(long number) {
    if (closed || number <= decided) {
      throw new ControlException(closed ? "it has finalized" : "change " + number + " is over");
    }
    progress.checkAlive();
  }

  private void decide(long number, boolean commit, String outcome) {
    if (number <= decided) {
      return;
    }
    decided = number;
    verdict = new Standing(number, commit, outcome);
    long resumedAt = System.nanoTime();
    Part now = part;
    try {
      if (now != null && commit) {
        now.swap().commit();
        resumedAt = System.nanoTime();
        now.commit().run();
        now.swap().committed();
      } else if (now != null) {
        now.abort().run();
        now.swap().abort();
      }
    } catch (RuntimeException | LinkageError broken) {
      // The others have gone on, and this rank cannot.
      String what = "'%s' failed past the point of return: %s".formatted(order, broken);
      progress.fail(new MpiError(ErrorClass.INTERN, what, broken));
    }
    if (number == current) {
      Duration pause = Duration.ofNanos(pausedAt == 0 ? 0 : resumedAt - pausedAt);
      record = new SwapRecord(number, Instant.now(), order, commit, outcome, pause);
    }
  }

  private void finish(long number) {
    if (number != current) {
      return;
    }
    Part now = part;
    try {
      if (now != null) {
        now.swap().finish();
      }
    } catch (RuntimeException | LinkageError broken) {
      log.warn("a module failed to close after '" + order + "': " + broken);
    } finally {
      part = null;
      steps = new Handlers();
    }
    if (record != null) {
      history.add(record);
      record = null;
    }
  }
}
