package org.jmca.support.thread;

import java.lang.ref.SoftReference;

/**
 * Keeps one of the library's threads from working while the heap is full. Running out of memory
 * there may end the job, whereas the program may catch its own error and make room.
 */
public final class HeapHeadroom {
  private static final int PROBE_BYTES = 1 << 20;
  private static final long PROBE_PAUSE_NANOS = 500_000_000;
  // After so many, messages matter more: peers may be waiting for this rank.
  private static final int MOST_PROBES = 20;

  // The collector clears it before any thread runs out of memory.
  private SoftReference<Object> canary = new SoftReference<>(new Object());
  private int failedProbes;
  private long lastProbe;

  /**
   * Whether it is an {@link OutOfMemoryError}, or what the JDK makes of one. With a full heap the
   * JVM throws one instance again and again, which try-with-resources refuses to suppress.
   */
  public static boolean ranOut(Throwable thrown) {
    return thrown instanceof OutOfMemoryError
        || ((thrown instanceof Error || thrown instanceof IllegalArgumentException)
            && thrown.getCause() instanceof OutOfMemoryError);
  }

  /**
   * The handler for a thread that the job can do without: a full heap is for the program's threads
   * to judge. A class whose initialiser met it stays unusable, and does not say why.
   */
  public static void unlessForLackOfMemory(Thread thread, Throwable cause) {
    ThreadGroup group = thread.getThreadGroup();
    if (group != null && !ranOut(cause) && !(cause instanceof NoClassDefFoundError)) {
      group.uncaughtException(thread, cause);
    }
  }

  /** Whether to go on. It allocates nothing unless memory has been short. */
  public boolean allowsWork() {
    if (!canary.refersTo(null)) {
      return true;
    }
    long pause = failedProbes > MOST_PROBES ? MOST_PROBES * PROBE_PAUSE_NANOS : PROBE_PAUSE_NANOS;
    if (failedProbes == 0 || System.nanoTime() - lastProbe > pause) {
      probe();
    }
    return failedProbes == 0 || failedProbes > MOST_PROBES;
  }

  private void probe() {
    try {
      canary = new SoftReference<>(new byte[PROBE_BYTES]);
      canary = new SoftReference<>(new Object());
      failedProbes = 0;
    } catch (OutOfMemoryError stillFull) {
      failedProbes++;
      lastProbe = System.nanoTime();
    }
  }
}
