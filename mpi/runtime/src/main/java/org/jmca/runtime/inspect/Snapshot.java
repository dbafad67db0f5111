package org.jmca.runtime.inspect;

import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jmca.runtime.control.Message;
import org.jmca.runtime.control.Reply;

/**
 * One rank at one moment.
 *
 * @param activities those of its waiting threads, in the order of the stance's needs; if none
 *     waits, that of the thread which called Init
 * @param blockedIn the numbers of its waits if it is at rest in them, and else empty
 * @param doubt why it might go on all the same, or empty
 * @param nearMisses sentences about messages that almost fit what it waits for
 */
record Snapshot(
    String host,
    long pid,
    Stance stance,
    List<Activity> activities,
    Load load,
    List<String> blockedIn,
    String doubt,
    List<String> nearMisses) {

  /** Those of the ranks that answered. */
  static NavigableMap<Integer, Snapshot> of(List<Reply> replies) {
    NavigableMap<Integer, Snapshot> snapshots = new TreeMap<>();
    for (Reply reply : replies) {
      if (reply.refusal() == null) {
        snapshots.put(reply.rank(), decode(reply.answer()));
      }
    }
    return snapshots;
  }

  /** The ranks that its nth activity waits for, given the others' snapshots for their locks. */
  Set<Integer> awaited(int nth, Map<Integer, Snapshot> job) {
    Set<Integer> ranks = new TreeSet<>();
    if (nth < stance.needs().size()) {
      Need need = stance.needs().get(nth);
      ranks.addAll(need.peers());
      job.forEach(
          (rank, other) -> {
            if (other.stance.locks().contains(need.lock())) {
              ranks.add(rank);
            }
          });
    }
    return ranks;
  }

  Message encode() {
    return Message.of(
        host,
        pid,
        stance.encode(),
        activities.stream().map(Activity::encode).toList(),
        load.encode(),
        blockedIn,
        doubt,
        nearMisses);
  }

  private static Snapshot decode(Message in) {
    return new Snapshot(
        in.text(0),
        in.number(1),
        Stance.decode(in.message(2)),
        in.message(3).messages().stream().map(Activity::decode).toList(),
        Load.decode(in.message(4)),
        in.message(5).texts(),
        in.text(6),
        in.message(7).texts());
  }
}
