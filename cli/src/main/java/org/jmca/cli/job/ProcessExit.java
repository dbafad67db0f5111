package org.jmca.cli.job;

/** The end of a rank's process, for the launcher and its helpers alike. */
public final class ProcessExit {
  /** What a shell gives for a program that it cannot start. */
  public static final int CANNOT_START = 126;

  private ProcessExit() {}

  /** Not Process.onExit, which can wait behind a pipe that the rank's children hold open. */
  public static void watch(Process process, Runnable onExit) {
    Thread.ofPlatform()
        .daemon()
        .name("jmca-wait")
        .start(
            () -> {
              try {
                process.waitFor();
                onExit.run();
              } catch (InterruptedException _) {
                Thread.currentThread().interrupt();
              }
            });
  }
}
