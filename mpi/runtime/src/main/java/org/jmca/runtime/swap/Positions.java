package org.jmca.runtime.swap;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jmca.runtime.coll.Position;
import org.jmca.runtime.control.Message;
import org.jmca.spi.Communicator;
import org.jspecify.annotations.Nullable;

/**
 * Positions in communicators' collectives, by a key that all members share.
 *
 * <pre>
 * | key | members yet to report | count | (made, starts)... |  for each communicator
 * </pre>
 */
final class Positions {
  private record Entry(Position position, int unheard) {}

  private final Map<String, Entry> entries = new HashMap<>();

  /** The groups of one split may share an id, but never a member. */
  static String keyOf(Communicator comm) {
    return comm.id() + "@" + Math.min(comm.local().peer(0), comm.remote().peer(0));
  }

  static Positions decode(Message message) {
    Positions positions = new Positions();
    positions.merge(message);
    return positions;
  }

  /** Adds this rank's own position. {@code alone} if it holds whatever the other members say. */
  void report(Communicator comm, Position position, boolean alone) {
    int members = comm.size() + (comm.isInter() ? comm.remote().size() : 0);
    entries.put(keyOf(comm), new Entry(position, alone ? 0 : members - 1));
  }

  /** Takes in another rank's reports, and keeps the furthest. */
  void merge(Message message) {
    for (Message one : message.messages()) {
      Map<Long, Long> starts = new HashMap<>();
      for (Message start : one.message(3).messages()) {
        starts.put(start.number(0), start.number(1));
      }
      entries.merge(
          one.text(0),
          new Entry(new Position(one.number(2), starts), one.integer(1)),
          (known, other) -> new Entry(known.position().max(other.position()), known.unheard() - 1));
    }
  }

  /** Leaves out the communicators that some member has freed. They keep their modules. */
  void dropIncomplete() {
    entries.values().removeIf(entry -> entry.unheard() > 0);
  }

  @Nullable Position of(Communicator comm) {
    Entry entry = entries.get(keyOf(comm));
    return entry == null ? null : entry.position();
  }

  Message encode() {
    List<Message> all = new ArrayList<>();
    entries.forEach(
        (key, entry) -> {
          List<Message> starts = new ArrayList<>();
          entry.position().starts().forEach((made, count) -> starts.add(Message.of(made, count)));
          all.add(Message.of(key, entry.unheard(), entry.position().count(), starts));
        });
    return Message.ofAll(all);
  }
}
