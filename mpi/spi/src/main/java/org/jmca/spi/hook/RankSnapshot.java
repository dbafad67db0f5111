package org.jmca.spi.hook;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * One rank at one moment.
 *
 * @param activities those of its waiting threads, in the order of its needs; if none waits, that of
 *     the thread which called Init
 * @param blockedIn the numbers of its waits if it is at rest in them, and else empty
 * @param doubt why it might go on all the same, or empty
 * @param nearMisses sentences about messages that almost fit what it waits for
 */
public record RankSnapshot(
    String host,
    long pid,
    Dependencies dependencies,
    List<Activity> activities,
    Load load,
    List<Long> blockedIn,
    String doubt,
    List<String> nearMisses) {

  /** The ranks that its nth activity waits for, given the others' snapshots for their locks. */
  public Set<Integer> awaited(int nth, Map<Integer, RankSnapshot> job) {
    Set<Integer> ranks = new TreeSet<>();
    if (nth < dependencies.needs().size()) {
      Need need = dependencies.needs().get(nth);
      ranks.addAll(need.peers());
      job.forEach(
          (rank, other) -> {
            if (other.dependencies.locks().contains(need.lock())) {
              ranks.add(rank);
            }
          });
    }
    return ranks;
  }
}
