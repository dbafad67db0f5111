package org.jmca.pml.ob1;

import static java.util.Objects.requireNonNull;
import static org.jmca.spi.Communicator.ANY_SOURCE;
import static org.jmca.spi.Communicator.ANY_TAG;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jmca.base.Context;
import org.jmca.base.Pool;
import org.jmca.pml.ob1.KeyedQueues.Link;
import org.jmca.spi.pml.ReceiveRequest;
import org.jspecify.annotations.Nullable;

/**
 * The receives that wait for a message. Each is queued under the source and tag that it asked for,
 * wildcards included, so a message has at most four queues to look at, and takes the oldest head.
 */
final class PostedReceives {
  private static final class Entry {
    final Link<Entry> link = new Link<>(this);
    @Nullable ReceiveRequest request;
    long order;
  }

  private final KeyedQueues<Entry> queues = new KeyedQueues<>();
  private final Pool<Entry> entries;
  // Newer than all in the queues. Messages mostly come in the order of posting, and then these
  // are never hashed.
  private final RecentReceives recent = new RecentReceives();
  private long nextOrder;
  private int wildcards;

  PostedReceives(Context context) {
    entries = context.pool("posted receives", Entry::new, entry -> entry.order = -1);
  }

  int size() {
    return queues.size() + recent.size();
  }

  void add(ReceiveRequest request) {
    recent.add(request);
  }

  /** Whether the oldest of the receives that have not been hashed names this source. */
  boolean isNextFrom(int source) {
    ReceiveRequest oldest = recent.oldest();
    return oldest != null && oldest.rank() == source;
  }

  /** Removes and returns the oldest receive that a message with this envelope fits. */
  @Nullable ReceiveRequest take(long communicator, int source, int tag) {
    if (queues.size() == 0) {
      ReceiveRequest oldest = recent.oldest();
      if (oldest == null || fits(oldest, communicator, source, tag)) {
        return oldest == null ? null : recent.removeOldest();
      }
    }
    hashRecent();
    return takeQueued(communicator, source, tag);
  }

  /** Returns whether it was still waiting. */
  boolean remove(ReceiveRequest request) {
    hashRecent();
    Link<Entry> head = queues.oldest(request.comm().id(), request.rank(), request.tag());
    if (head == null) {
      return false;
    }
    // From both ends, as programs cancel in the order of posting or in its reverse.
    Link<Entry> forward = head;
    Link<Entry> backward = head.older();
    do {
      if (forward.item.request == request || backward.item.request == request) {
        dequeue(forward.item.request == request ? forward.item : backward.item);
        return true;
      }
      forward = forward.newer();
      backward = backward.older();
    } while (forward != head);
    return false;
  }

  List<ReceiveRequest> oldestFirst() {
    if (size() == 0) {
      return List.of();
    }
    hashRecent();
    List<ReceiveRequest> requests = new ArrayList<>();
    queues.items().stream()
        .sorted(Comparator.comparingLong(entry -> entry.order))
        .forEach(entry -> requests.add(requireNonNull(entry.request)));
    return requests;
  }

  void clear() {
    hashRecent();
    queues.items().forEach(this::dequeue);
  }

  private static boolean fits(ReceiveRequest request, long communicator, int source, int tag) {
    return request.comm().id() == communicator
        && (request.rank() == source || request.rank() == ANY_SOURCE)
        && (request.tag() == tag || (request.tag() == ANY_TAG && tag >= 0));
  }

  private void hashRecent() {
    while (recent.size() > 0) {
      enqueue(recent.removeOldest());
    }
  }

  private void enqueue(ReceiveRequest request) {
    Entry entry = entries.take();
    entry.request = request;
    entry.order = nextOrder++;
    wildcards += isWildcard(request) ? 1 : 0;
    queues.add(entry.link, request.comm().id(), request.rank(), request.tag());
  }

  private @Nullable ReceiveRequest takeQueued(long communicator, int source, int tag) {
    Link<Entry> best = queues.oldest(communicator, source, tag);
    if (wildcards > 0) {
      best = older(best, queues.oldest(communicator, ANY_SOURCE, tag));
      if (tag >= 0) {
        best = older(best, queues.oldest(communicator, source, ANY_TAG));
        best = older(best, queues.oldest(communicator, ANY_SOURCE, ANY_TAG));
      }
    }
    return best == null ? null : dequeue(best.item);
  }

  private ReceiveRequest dequeue(Entry entry) {
    entries.checkLive(entry);
    ReceiveRequest request = requireNonNull(entry.request);
    queues.remove(entry.link);
    wildcards -= isWildcard(request) ? 1 : 0;
    entry.request = null;
    entries.release(entry);
    return request;
  }

  private static boolean isWildcard(ReceiveRequest request) {
    return request.rank() == ANY_SOURCE || request.tag() == ANY_TAG;
  }

  private static @Nullable Link<Entry> older(@Nullable Link<Entry> a, @Nullable Link<Entry> b) {
    return a == null || (b != null && b.item.order < a.item.order) ? b : a;
  }
}
