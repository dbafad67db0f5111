package org.jmca.support.launch;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * The ranks of one host under a launcher that knows nothing of the job's folder. They find each
 * other there, which holds however the launcher placed them and costs nothing for other hosts.
 */
public final class Housemates {
  private static final long FIRST_REPORT_NANOS = TimeUnit.SECONDS.toNanos(5);

  private final Path folder;

  public Housemates(Path jobFolder) {
    this.folder = jobFolder;
  }

  public void moveIn(int rank) throws IOException {
    Files.createFile(Files.createDirectories(roll()).resolve(Integer.toString(rank)));
  }

  /** The ranks that have moved in, in ascending order. */
  public List<Integer> ranks() throws IOException {
    String[] names = roll().toFile().list();
    if (names == null) {
      throw new IOException("the job's folder " + folder + " is gone");
    }
    List<Integer> ranks = new ArrayList<>();
    for (String name : names) {
      ranks.add(Integer.valueOf(name));
    }
    ranks.sort(null);
    return ranks;
  }

  /**
   * Prints why a rank ends the job, and removes the folders, since the launcher will kill without
   * warning. A rank that is not the first to fail here gives the first time to end the job.
   */
  public void report(int rank, String report) {
    try {
      Files.createFile(folder.resolve("failed"));
    } catch (IOException _) {
      long deadline = System.nanoTime() + FIRST_REPORT_NANOS;
      while (deadline - System.nanoTime() > 0) {
        LockSupport.parkNanos(deadline - System.nanoTime());
      }
    }
    System.err.println(
        "jmca: rank " + rank + " on " + Hosts.localName() + " " + report.stripTrailing());
    System.err.flush();
    try {
      JobFolders.discardWithProcesses(folder);
    } catch (IOException _) {
      // The next job clears it away.
    }
  }

  /** Hosts may share a temporary folder. */
  private Path roll() {
    return folder.resolve("ranks-on-" + Hosts.localName());
  }
}
