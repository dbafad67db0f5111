package org.jmca.runtime.swap;

import java.util.HashMap;
import java.util.Map;
import org.jmca.runtime.coll.Position;
import org.jmca.spi.Communicator;
import org.jspecify.annotations.Nullable;

/** Positions in communicators' collectives, by a key that all members share. */
record Positions(Map<String, Entry> entries) {
  /** With the number of members that have yet to report. */
  record Entry(Position position, int unheard) {}

  Positions() {
    this(new HashMap<>());
  }

  /** The groups of one split may share an id, but never a member. */
  static String keyOf(Communicator comm) {
    return comm.id() + "@" + Math.min(comm.local().peer(0), comm.remote().peer(0));
  }

  /** Adds this rank's own position. {@code alone} if it holds whatever the other members say. */
  void report(Communicator comm, Position position, boolean alone) {
    int members = comm.size() + (comm.isInter() ? comm.remote().size() : 0);
    entries.put(keyOf(comm), new Entry(position, alone ? 0 : members - 1));
  }

  /** Takes in another rank's reports, and keeps the furthest. */
  void merge(Positions reports) {
    reports.entries.forEach(
        (key, report) ->
            entries.merge(
                key,
                report,
                (known, other) ->
                    new Entry(
                        known.position().max(other.position()),
                        Math.min(known.unheard() - 1, other.unheard()))));
  }

  boolean areComplete() {
    return entries.values().stream().allMatch(entry -> entry.unheard() <= 0);
  }

  /** Leaves out the communicators that some member has freed. They keep their modules. */
  void dropIncomplete() {
    entries.values().removeIf(entry -> entry.unheard() > 0);
  }

  @Nullable Position of(Communicator comm) {
    Entry entry = entries.get(keyOf(comm));
    return entry == null ? null : entry.position();
  }
}
