package org.jmca.runtime.swap;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.jmca.base.Log;
import org.jmca.runtime.control.ControlException;
import org.jmca.runtime.control.Message;
import org.jmca.runtime.progress.ProgressEngine;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jspecify.annotations.Nullable;

/**
 * One rank's part in the numbered changes. A request that comes late or twice does no harm.
 *
 * <pre>
 * | number | step | input |
 * </pre>
 */
final class Participant implements AutoCloseable {
  static final String TOPIC = "swap.step";
  static final String PREPARE = "prepare";
  static final String COMMIT = "commit";
  static final String ABORT = "abort";
  static final String FINISH = "finish";
  private static final long CLOSE_SECONDS = 5;

  /** Makes a rank's part in a change, or throws having changed nothing. */
  interface Preparer {
    Part prepare(Order order);
  }

  /** A prepared change, and what else to do if it is committed. */
  record Part(Change change, Swap swap, Runnable onCommit) {}

  private final ReentrantLock turn = new ReentrantLock();
  private final Preparer preparer;
  private final ProgressEngine progress;
  private final History history;
  private final Log log;
  private volatile @Nullable Part part;
  private volatile boolean closed;
  private long current;
  private long decided;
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

  Message answer(Message request) throws IOException {
    long number = request.number(0);
    String step = request.text(1);
    Message input = request.message(2);
    turn.lock();
    try {
      switch (step) {
        case COMMIT, ABORT -> decide(number, step.equals(COMMIT), input.text(0));
        case FINISH -> finish(number);
        default -> {
          return take(number, step, input);
        }
      }
      return Message.EMPTY;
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

  private Message take(long number, String step, Message input) throws IOException {
    if (closed || number <= decided) {
      throw new ControlException(closed ? "it has finalized" : "change " + number + " is over");
    }
    progress.checkAlive();
    if (step.equals(PREPARE)) {
      Order asked = Order.decode(input);
      current = number;
      order = asked.toString();
      pausedAt = 0;
      part = preparer.prepare(asked);
      return Message.EMPTY;
    }
    if (step.equals(Swap.PAUSE) && pausedAt == 0) {
      pausedAt = System.nanoTime();
    }
    return requireNonNull(part).swap().step(step, input);
  }

  private void decide(long number, boolean commit, String outcome) {
    if (number <= decided) {
      return;
    }
    decided = number;
    long resumedAt = System.nanoTime();
    Part now = part;
    try {
      if (now != null && commit) {
        now.swap().commit();
        resumedAt = System.nanoTime();
        now.change().commit();
        now.swap().committed();
        now.onCommit().run();
      } else if (now != null) {
        now.change().abort();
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
    }
    if (record != null) {
      history.add(record);
      record = null;
    }
  }
}
