package org.jmca.runtime.ending;

import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/** The threads that have called MPI on a rank. Peers may be waiting for what they do next. */
public final class CallingThreads {
  private final Set<Thread> threads =
      Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));
  private final Thread.UncaughtExceptionHandler mark = this::failed;
  private volatile @Nullable UncaughtExceptions uncaught;

  /** A facade calls it in each call by a thread other than the one that called Init. */
  public void addCurrent() {
    Thread thread = Thread.currentThread();
    Thread.UncaughtExceptionHandler handler = thread.getUncaughtExceptionHandler();
    // A handler of the thread's own stands for a catch, and stays.
    if (uncaught != null
        && handler != mark
        && threads.add(thread)
        && handler instanceof ThreadGroup) {
      thread.setUncaughtExceptionHandler(mark);
    }
  }

  /** Until this call nobody is noted: in somebody else's container, no exception ends the job. */
  public void reportTo(UncaughtExceptions handler) {
    uncaught = handler;
  }

  /** From now on only threads that make their first call are noted. */
  void forgetAll() {
    threads.clear();
  }

  public boolean contains(Thread thread) {
    return threads.contains(thread);
  }

  /** What the JVM would do, once our default handler is sure to be in place. */
  private void failed(Thread thread, Throwable cause) {
    UncaughtExceptions handler = uncaught;
    if (handler != null) {
      handler.prepareFor(cause);
    }
    ThreadGroup group = thread.getThreadGroup();
    if (group != null) {
      group.uncaughtException(thread, cause);
    }
  }
}
