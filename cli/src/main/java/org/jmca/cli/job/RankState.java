package org.jmca.cli.job;

import java.util.HashMap;
import java.util.Map;
import org.jmca.support.linux.Hosts;
import org.jspecify.annotations.Nullable;

/** What the launcher knows of one rank. Only the job's thread touches it. */
final class RankState {
  /** How far the rank has come, by what it told us. */
  enum Stage {
    BEFORE_INIT,
    IN_MPI,
    FINALIZED,
    ABORTED,
    /** It has died, or been cut off, in a job that goes on without it. */
    LOST
  }

  final int rank;
  final int appNumber;

  /** The values that it has put, and their size with their keys. */
  final Map<String, byte[]> values = new HashMap<>();

  long valueBytes;
  Stage stage = Stage.BEFORE_INIT;

  /** Null if the whole job runs on this machine. */
  JobPlan.@Nullable Place place;

  @Nullable Process process;
  boolean exited;

  /** When its link closed while it was in MPI, by {@link System#nanoTime}. */
  @Nullable Long linkLost;

  /** Why it was lost, if its exit status does not say. */
  @Nullable String causeOfLoss;

  RankState(int rank, int appNumber) {
    this.rank = rank;
    this.appNumber = appNumber;
  }

  String host() {
    return place == null ? Hosts.localName() : place.host();
  }

  boolean isRemote() {
    return place != null && place.isRemote();
  }

  void kill() {
    if (process != null && isRemote()) {
      process.destroy();
    } else if (process != null) {
      // Process.destroy would close its pipes, with its last output in them.
      process.toHandle().destroyForcibly();
    }
  }

  /** A sentence about this rank, which {@code what} completes. */
  String report(String what) {
    String pid = process == null ? "" : " (pid " + process.pid() + ")";
    String who = appNumber == JobPlan.ALL_RANKS ? "the JVM of the ranks" : "rank " + rank;
    return who + " on " + host() + pid + " " + what.stripTrailing();
  }
}
