package org.jmca.pml.ob1;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.List;
import org.jmca.base.Context;
import org.jmca.base.Pool;
import org.jmca.pml.ob1.KeyedQueues.Link;
import org.jmca.spi.pml.SendRequest;
import org.jspecify.annotations.Nullable;

/** The announced sends that no receiver has answered, by their tickets. No ticket is used twice. */
final class Tickets {
  private static final class Entry {
    final Link<Entry> link = new Link<>(this);
    @Nullable SendRequest request;
  }

  private final KeyedQueues<Entry> byTicket = new KeyedQueues<>();
  private final Pool<Entry> entries;
  private long next = 1;

  Tickets(Context context) {
    entries = context.pool("announced sends", Entry::new, entry -> entry.request = null);
  }

  /** The ticket for the next announcement. */
  long next() {
    return next;
  }

  void skipTo(long ticket) {
    next = Math.max(next, ticket);
  }

  void add(SendRequest request) {
    Entry entry = entries.take();
    entry.request = request;
    byTicket.add(entry.link, request.ticket(), 0, 0);
    skipTo(request.ticket() + 1);
  }

  boolean isAnnounced(SendRequest request) {
    return byTicket.oldest(request.ticket(), 0, 0) != null;
  }

  SendRequest redeem(long ticket) {
    Entry entry = requireNonNull(byTicket.oldest(ticket, 0, 0), "a reply to no send").item;
    SendRequest request = requireNonNull(entry.request);
    byTicket.remove(entry.link);
    entry.request = null;
    entries.release(entry);
    return request;
  }

  List<SendRequest> oldestFirst() {
    if (byTicket.size() == 0) {
      return List.of();
    }
    return byTicket.items().stream()
        .map(entry -> requireNonNull(entry.request))
        .sorted(Comparator.comparingLong(SendRequest::ticket))
        .toList();
  }

  List<SendRequest> redeemAll(int peer) {
    List<SendRequest> sends = oldestFirst().stream().filter(send -> send.peer() == peer).toList();
    sends.forEach(send -> redeem(send.ticket()));
    return sends;
  }

  void clear() {
    oldestFirst().forEach(request -> redeem(request.ticket()));
  }
}
