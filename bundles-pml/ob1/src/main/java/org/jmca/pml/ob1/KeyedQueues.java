package org.jmca.pml.ob1;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A hash table of first-in, first-out queues, keyed by communicator, source and tag. The caller
 * brings the links, so adding, finding the oldest and removing any take constant time and allocate
 * nothing.
 */
final class KeyedQueues<T> {
  /** An item's place in a queue, which is a circular list. The oldest link stands for the queue. */
  static final class Link<T> {
    final T item;
    private long communicator;
    private int source;
    private int tag;
    private Link<T> older = this;
    private Link<T> newer = this;
    private @Nullable Link<T> nextQueue;

    Link(T item) {
      this.item = item;
    }

    /** The next in its queue; after the newest comes the oldest again. */
    Link<T> newer() {
      return newer;
    }

    Link<T> older() {
      return older;
    }

    /** Once removed: lets go of its neighbours, which a pooled item would keep alive. */
    void isolate() {
      older = this;
      newer = this;
      nextQueue = null;
    }

    private boolean has(long otherCommunicator, int otherSource, int otherTag) {
      return tag == otherTag && source == otherSource && communicator == otherCommunicator;
    }
  }

  private static final long SPREAD = 0x9E37_79B9_7F4A_7C15L;

  private @Nullable Link<T>[] buckets = newBuckets(16);
  private int queues;
  private int size;

  int size() {
    return size;
  }

  @Nullable Link<T> oldest(long communicator, int source, int tag) {
    if (size == 0) {
      return null;
    }
    Link<T> head = buckets[bucket(communicator, source, tag)];
    while (head != null && !head.has(communicator, source, tag)) {
      head = head.nextQueue;
    }
    return head;
  }

  void add(Link<T> link, long communicator, int source, int tag) {
    link.communicator = communicator;
    link.source = source;
    link.tag = tag;
    Link<T> head = oldest(communicator, source, tag);
    size++;
    if (head != null) {
      link.older = head.older;
      link.newer = head;
      head.older.newer = link;
      head.older = link;
    } else {
      link.older = link;
      link.newer = link;
      chain(link);
      if (++queues > buckets.length) {
        grow();
      }
    }
  }

  void remove(Link<T> link) {
    size--;
    link.older.newer = link.newer;
    link.newer.older = link.older;
    int bucket = bucket(link.communicator, link.source, link.tag);
    Link<T> before = null;
    Link<T> head = buckets[bucket];
    while (head != null && head != link) {
      before = head;
      head = head.nextQueue;
    }
    if (head == null) {
      return;
    }
    // It stood for its queue, so the next oldest does now, or else the queue is gone.
    Link<T> successor = link.nextQueue;
    if (link.newer == link) {
      queues--;
    } else {
      link.newer.nextQueue = successor;
      successor = link.newer;
    }
    if (before == null) {
      buckets[bucket] = successor;
    } else {
      before.nextQueue = successor;
    }
  }

  /** Every item, in no order across keys. */
  List<T> items() {
    List<T> items = new ArrayList<>(size);
    for (Link<T> first : buckets) {
      for (Link<T> head = first; head != null; head = head.nextQueue) {
        Link<T> link = head;
        do {
          items.add(link.item);
          link = link.newer;
        } while (link != head);
      }
    }
    return items;
  }

  private void chain(Link<T> head) {
    int bucket = bucket(head.communicator, head.source, head.tag);
    head.nextQueue = buckets[bucket];
    buckets[bucket] = head;
  }

  private void grow() {
    @Nullable Link<T>[] old = buckets;
    buckets = newBuckets(2 * old.length);
    for (Link<T> first : old) {
      Link<T> head = first;
      while (head != null) {
        Link<T> next = head.nextQueue;
        chain(head);
        head = next;
      }
    }
  }

  private int bucket(long communicator, int source, int tag) {
    long mixed = ((communicator * SPREAD + source) * SPREAD + tag) * SPREAD;
    return (int) (mixed >>> Long.numberOfLeadingZeros(buckets.length - 1L));
  }

  @SuppressWarnings("unchecked")
  private static <T> @Nullable Link<T>[] newBuckets(int count) {
    return (Link<T>[]) new Link<?>[count];
  }
}
