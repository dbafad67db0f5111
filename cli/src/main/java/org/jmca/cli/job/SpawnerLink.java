package org.jmca.cli.job;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.jmca.support.launch.LaunchProtocol;

/** What is different when a rank's spawn, and not a user, has started this launcher. */
public final class SpawnerLink {
  private SpawnerLink() {}

  /** Whether there is a spawner that takes the report, to give it as its own. */
  public static boolean handOver(String report) {
    String file = System.getenv(LaunchProtocol.REPORT_VARIABLE);
    if (file == null) {
      return false;
    }
    try {
      Files.writeString(Path.of(file), report, StandardOpenOption.WRITE);
      return true;
    } catch (IOException spawnerHasFinalized) {
      return false;
    }
  }

  static boolean isSpawned() {
    return System.getenv(LaunchProtocol.REPORT_VARIABLE) != null;
  }

  /** Whether the spawner's launcher answers for this job, which then outlives the spawner. */
  static boolean isAdopted() {
    return isSpawned() && Boolean.parseBoolean(System.getenv(LaunchProtocol.ADOPTION_VARIABLE));
  }

  /**
   * The spawner holds our standard input open for as long as it lives, and writes to end this job.
   */
  static void onEnd(Runnable action) {
    if (isSpawned()) {
      Thread.ofPlatform().daemon().name("jmca-spawner").start(() -> awaitEndOfInput(action));
    }
  }

  /** What ranks lose, so that a job which one starts by other means does not count as spawned. */
  static String variableToUnset() {
    return isSpawned() ? LaunchProtocol.REPORT_VARIABLE : LaunchProtocol.PARENT_VARIABLE;
  }

  private static void awaitEndOfInput(Runnable action) {
    try {
      if (System.in.read() < 0 && isAdopted()) {
        return;
      }
    } catch (IOException _) {
      // A broken pipe says the same.
    }
    action.run();
  }
}
