package org.jmca.support.launch;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jmca.support.linux.Hosts;

/**
 * The ranks of one host under a launcher that knows nothing of the job's folder. They find each
 * other there, which holds however the launcher placed them and costs nothing for other hosts.
 */
public final class LocalRanks {
  private static final String FAILED = "failed";
  private static final long FIRST_REPORT_NANOS = TimeUnit.SECONDS.toNanos(5);

  private final Path folder;

  public LocalRanks(Path jobFolder) {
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
    if (!claimReport()) {
      pauseWhile(() -> true);
    }
    print(rank, report);
  }

  /**
   * As {@link #report}, for an end that may only follow from another rank's. It says nothing, and
   * returns false, if a rank of this host has failed before.
   */
  public boolean reportIfFirst(int rank, String report) {
    if (claimReport() || (Files.isDirectory(folder) && !Files.exists(folder.resolve(FAILED)))) {
      print(rank, report);
      return true;
    }
    // This rank's exit could get the first one killed before it has printed.
    pauseWhile(() -> Files.isDirectory(folder));
    return false;
  }

  /** Removes the folders, for a job that a rank of another host has ended. */
  public void clear() {
    try {
      JobFolders.discardWithProcesses(folder);
    } catch (IOException _) {
      // The next job clears it away.
    }
  }

  private boolean claimReport() {
    try {
      Files.createFile(folder.resolve(FAILED));
      return true;
    } catch (IOException _) {
      return false;
    }
  }

  private static void pauseWhile(BooleanSupplier condition) {
    long deadline = System.nanoTime() + FIRST_REPORT_NANOS;
    while (deadline - System.nanoTime() > 0 && condition.getAsBoolean()) {
      LockSupport.parkNanos(FIRST_REPORT_NANOS / 100);
    }
  }

  private void print(int rank, String report) {
    System.err.println(
        "jmca: rank " + rank + " on " + Hosts.localName() + " " + report.stripTrailing());
    System.err.flush();
    clear();
  }

  /** Hosts may share a temporary folder. */
  private Path roll() {
    return folder.resolve("ranks-on-" + Hosts.localName());
  }
}
