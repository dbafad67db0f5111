package org.jmca.benchmarks;

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLongArray;

/** The limits that no library can pass. */
final class Machine {
  private static final int BATCHES = 15;
  private static final int TRIPS = 200;
  private static final int MIDDLE = 32;
  private static final int MIB = 1 << 20;

  private Machine() {}

  /**
   * The nanoseconds in which one core sees another's store. On a virtual machine it jumps whenever
   * the host moves the cores, and every latency jumps with it.
   */
  static double hopNanos() throws InterruptedException {
    AtomicLongArray line = new AtomicLongArray(2 * MIDDLE);
    Thread other = Thread.ofPlatform().start(() -> bounce(line, 1, 2L * BATCHES * TRIPS));
    double[] batches = new double[BATCHES];
    for (int batch = 0; batch < BATCHES; batch++) {
      long start = System.nanoTime();
      bounce(line, 2L * batch * TRIPS, 2L * (batch + 1) * TRIPS);
      batches[batch] = (System.nanoTime() - start) / (2.0 * TRIPS);
    }
    other.join();
    Arrays.sort(batches);
    return batches[BATCHES / 2];
  }

  /** The best time of one core for copying 1 MiB, in seconds. */
  static double copySeconds() {
    byte[] from = new byte[MIB];
    byte[] to = new byte[MIB];
    long best = Long.MAX_VALUE;
    for (int attempt = 0; attempt < 2_000; attempt++) {
      long start = System.nanoTime();
      System.arraycopy(from, 0, to, 0, MIB);
      best = Math.min(best, System.nanoTime() - start);
    }
    return best / 1e9;
  }

  private static void bounce(AtomicLongArray line, long first, long end) {
    for (long turn = first; turn < end; turn += 2) {
      while (line.getAcquire(MIDDLE) != turn) {
        Thread.onSpinWait();
      }
      line.setRelease(MIDDLE, turn + 1);
    }
  }
}
