package org.jmca.pml.check;

import java.io.ByteArrayOutputStream;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jmca.pml.check.SendDescription.Address;
import org.jmca.spi.pml.Envelope;
import org.jspecify.annotations.Nullable;

/** The notes of one peer's messages that no receive has matched yet. */
final class Inbox {
  private final Map<Address, ArrayDeque<SendDescription>> notes = new HashMap<>();
  private final ByteArrayOutputStream parts = new ByteArrayOutputStream();

  /** Begins with blank notes for the peer's messages that are here already. */
  Inbox(List<Envelope> waiting) {
    waiting.forEach(envelope -> add(SendDescription.blank(envelope)));
  }

  void addPart(byte[] part) {
    parts.writeBytes(part);
  }

  /** Adds the note whose parts have all arrived. */
  SendDescription addWhole() {
    SendDescription note = SendDescription.decode(parts.toByteArray());
    parts.reset();
    add(note);
    return note;
  }

  void add(SendDescription note) {
    notes.computeIfAbsent(note.address(), _ -> new ArrayDeque<>(1)).add(note);
  }

  /** Takes the note of the oldest message with that envelope. */
  SendDescription take(Envelope envelope) {
    SendDescription note = poll(Address.of(envelope));
    return note != null && note.contents().bytes() == envelope.bytes()
        ? note
        : SendDescription.blank(envelope);
  }

  Inbox copy() {
    Inbox copy = new Inbox(List.of());
    all().forEach(copy::add);
    return copy;
  }

  List<SendDescription> all() {
    return notes.values().stream().flatMap(ArrayDeque::stream).toList();
  }

  private @Nullable SendDescription poll(Address address) {
    ArrayDeque<SendDescription> queue = notes.get(address);
    if (queue == null) {
      return null;
    }
    if (queue.size() == 1) {
      notes.remove(address);
    }
    return queue.remove();
  }
}
