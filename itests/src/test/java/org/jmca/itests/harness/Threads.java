package org.jmca.itests.harness;

import java.util.ArrayList;
import java.util.List;

/** Threads within a rank. One that throws ends the job, as it would in any program. */
public final class Threads {
  @FunctionalInterface
  public interface Work {
    void run(int thread) throws Exception;
  }

  private Threads() {}

  /** Runs the work on so many threads at once, and waits for them. */
  public static void run(Thread.Builder kind, int count, Work work) throws InterruptedException {
    List<Thread> threads = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      threads.add(start(kind, i, work));
    }
    for (Thread thread : threads) {
      thread.join();
    }
  }

  public static Thread start(Thread.Builder kind, int number, Work work) {
    return kind.start(
        () -> {
          try {
            work.run(number);
          } catch (Exception e) {
            throw new AssertionError(e);
          }
        });
  }
}
