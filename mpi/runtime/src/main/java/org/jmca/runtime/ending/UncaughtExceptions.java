package org.jmca.runtime.ending;

import java.lang.Thread.UncaughtExceptionHandler;
import org.jmca.support.thread.HeapHeadroom;
import org.jspecify.annotations.Nullable;

/**
 * The JVM's default handler while a job runs. The one that it displaces still hears of everything,
 * and first. What does not end the job is printed as the JVM would.
 */
public final class UncaughtExceptions implements AutoCloseable {
  private static final int RESERVE_BYTES = 1 << 20;

  /** Which exceptions end a job, and how. */
  public interface Policy {
    /** It must not allocate if the cause is an error. */
    boolean isFatal(Thread thread, Throwable cause);

    void endJob(Thread thread, Throwable cause);
  }

  private final Policy policy;
  private volatile boolean closed;

  @SuppressWarnings("UnusedVariable") // It only takes up the room that a report will need.
  private volatile byte @Nullable [] reserve = new byte[RESERVE_BYTES];

  public UncaughtExceptions(Policy policy) {
    this.policy = policy;
    var _ = isError(new IllegalArgumentException()); // Loads what a full heap would not let it.
  }

  /** Whether it ends a job whichever thread it is in. */
  public static boolean isError(Throwable cause) {
    return cause instanceof Error || HeapHeadroom.ranOut(cause);
  }

  /** Becomes the default handler, or does so again if the program has set one of its own. */
  public void install() {
    synchronized (UncaughtExceptions.class) {
      UncaughtExceptionHandler current = Thread.getDefaultUncaughtExceptionHandler();
      for (var each = current; each instanceof Link link; each = link.next) {
        if (link.owner == this) {
          return;
        }
      }
      try {
        if (!closed) {
          Thread.setDefaultUncaughtExceptionHandler(new Link(this, current));
        }
      } catch (OutOfMemoryError _) {
        // The program may yet make room, and there will be another call.
      }
    }
  }

  /** For a thread that is dying of this cause: makes sure that it can be reported. */
  public void prepareFor(Throwable cause) {
    if (HeapHeadroom.ranOut(cause)) {
      reserve = null;
    }
    install();
  }

  /**
   * For a main thread, whose death ends the job in any case: runs the program's handler, if any.
   *
   * @param own what the thread gives as its handler, apart from ours
   */
  public void tellProgram(Thread thread, Throwable cause, UncaughtExceptionHandler own) {
    prepareFor(cause);
    UncaughtExceptionHandler handler =
        own instanceof ThreadGroup ? Thread.getDefaultUncaughtExceptionHandler() : own;
    while (handler instanceof Link link) {
      handler = link.next;
    }
    if (handler != null) {
      handler.uncaughtException(thread, cause);
    }
  }

  /** Jobs of one JVM may end in any order, so a link under another stays until that one goes. */
  @Override
  public void close() {
    reserve = null;
    synchronized (UncaughtExceptions.class) {
      closed = true;
      while (Thread.getDefaultUncaughtExceptionHandler() instanceof Link link
          && link.owner.closed) {
        Thread.setDefaultUncaughtExceptionHandler(link.next);
      }
    }
  }

  private void handle(Thread thread, Throwable cause, @Nullable UncaughtExceptionHandler next) {
    if (!closed && policy.isFatal(thread, cause)) {
      try {
        if (HeapHeadroom.ranOut(cause)) {
          reserve = null;
        }
        if (next != null) {
          next.uncaughtException(thread, cause);
        }
      } finally {
        policy.endJob(thread, cause);
      }
    } else if (next != null) {
      next.uncaughtException(thread, cause);
    } else {
      System.err.print("Exception in thread \"" + thread.getName() + "\" ");
      cause.printStackTrace(System.err);
    }
  }

  private static final class Link implements UncaughtExceptionHandler {
    final UncaughtExceptions owner;
    final @Nullable UncaughtExceptionHandler next;

    Link(UncaughtExceptions owner, @Nullable UncaughtExceptionHandler next) {
      this.owner = owner;
      this.next = next;
    }

    @Override
    public void uncaughtException(Thread thread, Throwable cause) {
      owner.handle(thread, cause, next);
    }
  }
}
