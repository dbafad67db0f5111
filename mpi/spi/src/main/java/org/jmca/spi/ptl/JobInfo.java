package org.jmca.spi.ptl;

import java.nio.file.Path;
import java.util.Collections;
import java.util.List;

/**
 * What a rank knows of its job from the start.
 *
 * @param id the same on every rank and unique among jobs; letters, digits and dashes only
 * @param name what the user called the job, or else its id
 * @param secret the same on every rank, and unknown to other users; never log it
 * @param rank this rank's place in COMM_WORLD
 * @param size the number of ranks in COMM_WORLD
 * @param localRanks the ranks on this host, this one included, in ascending order
 * @param appNumber the index of this rank's program among those of the job
 * @param universeSize how many ranks the job could usefully have, at least {@code size}
 * @param folder exists, is for the owner only, is shared by the job's ranks on this host, and is
 *     removed with all that it holds when the job ends
 */
public record JobInfo(
    String id,
    String name,
    String secret,
    int rank,
    int size,
    List<Integer> localRanks,
    int appNumber,
    int universeSize,
    Path folder) {

  public JobInfo {
    if (rank < 0 || rank >= size) {
      throw new IllegalArgumentException("rank " + rank + " is outside a job of " + size);
    }
    localRanks = List.copyOf(localRanks);
  }

  /** Whether a rank of this job runs on this host. */
  public boolean isLocal(int peer) {
    return Collections.binarySearch(localRanks, peer) >= 0;
  }

  public boolean spansHosts() {
    return localRanks.size() < size;
  }

  /** Leaves out the secret. */
  @Override
  public String toString() {
    return "rank " + rank + " of " + size + " in job " + name;
  }
}
