package org.jmca.pml.ob1;

import static org.jmca.spi.Communicator.ANY_SOURCE;
import static org.jmca.spi.Communicator.ANY_TAG;

import java.util.Comparator;
import java.util.List;
import org.jmca.pml.ob1.KeyedQueues.Link;
import org.jspecify.annotations.Nullable;

/**
 * The messages that wait for a receive. Each is queued under its own envelope, and also under each
 * form of wildcard that the program has used so far, so any receive has one queue to look at.
 */
final class UnexpectedMessages {
  static final int INDEXES = 4;

  // An index's number says which parts of the envelope it ignores.
  private static final int EXACT = 0;
  private static final int IGNORES_SOURCE = 1;
  private static final int IGNORES_TAG = 2;

  private final KeyedQueues<Unexpected> queues = new KeyedQueues<>();
  private int wildcardIndexes;
  private int size;
  private long nextOrder;

  int size() {
    return size;
  }

  void add(Unexpected message) {
    message.order = nextOrder++;
    size++;
    for (int index = EXACT; index < INDEXES; index++) {
      if (covers(index, message)) {
        enqueue(index, message);
      }
    }
  }

  /** The oldest message that a receive with this envelope fits. */
  @Nullable Unexpected find(long communicator, int source, int tag) {
    if (size == 0) {
      return null;
    }
    int index = (source == ANY_SOURCE ? IGNORES_SOURCE : 0) | (tag == ANY_TAG ? IGNORES_TAG : 0);
    if (!isBuilt(index)) {
      build(index);
    }
    Link<Unexpected> oldest = queues.oldest(communicator, source, tag);
    return oldest == null ? null : oldest.item;
  }

  /** The announcement with this envelope and ticket, unless a receive has taken it. */
  @Nullable Unexpected findAnnounced(long communicator, int source, int tag, long ticket) {
    Link<Unexpected> head = queues.oldest(communicator, source, tag);
    if (head == null) {
      return null;
    }
    Link<Unexpected> link = head;
    while (link.item.ticket != ticket && link.newer() != head) {
      link = link.newer();
    }
    return link.item.ticket == ticket ? link.item : null;
  }

  void remove(Unexpected message) {
    size--;
    for (int index = EXACT; index < INDEXES; index++) {
      if (covers(index, message)) {
        queues.remove(message.link(index));
        message.link(index).isolate();
      }
    }
  }

  List<Unexpected> oldestFirst() {
    if (size == 0) {
      return List.of();
    }
    return queues.items().stream()
        .distinct()
        .sorted(Comparator.comparingLong(message -> message.order))
        .toList();
  }

  private void build(int index) {
    wildcardIndexes |= 1 << index;
    for (Unexpected message : oldestFirst()) {
      if (covers(index, message)) {
        enqueue(index, message);
      }
    }
  }

  private void enqueue(int index, Unexpected message) {
    queues.add(
        message.link(index),
        message.communicator,
        (index & IGNORES_SOURCE) != 0 ? ANY_SOURCE : message.source,
        (index & IGNORES_TAG) != 0 ? ANY_TAG : message.tag);
  }

  private boolean isBuilt(int index) {
    return index == EXACT || (wildcardIndexes & 1 << index) != 0;
  }

  private boolean covers(int index, Unexpected message) {
    return isBuilt(index) && ((index & IGNORES_TAG) == 0 || message.tag >= 0);
  }
}
