package org.jmca.pml.ob1;

import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jmca.base.Context;
import org.jmca.pml.ob1.PeerStates.Pair;
import org.jmca.spi.datatype.ModuleMemory;
import org.jmca.spi.pml.Arrival;
import org.jmca.spi.pml.Envelope;
import org.jmca.spi.pml.ReceiveRequest;
import org.jspecify.annotations.Nullable;

/** Brings messages and receives together, and keeps whichever came first until the other does. */
final class Matcher {
  private final PeerStates pairs;
  private final Statistics statistics;
  private final PostedReceives posted;
  private final UnexpectedStore store;
  private final UnexpectedMessages unexpected = new UnexpectedMessages();

  Matcher(Context context, PeerStates pairs, Statistics statistics) {
    this.pairs = pairs;
    this.statistics = statistics;
    this.posted = new PostedReceives(context);
    this.store = new UnexpectedStore(context);
    context.gauge("posted_recvq_length", "Receives waiting for a message.", posted::size);
    context.gauge("unexpected_msgq_length", "Messages waiting for a receive.", unexpected::size);
  }

  /** Whether no receive waits for a message, and no message for a receive. */
  boolean isEmpty() {
    return posted.size() == 0 && unexpected.size() == 0;
  }

  /** Returns whether the next receive in turn is for the same sender. */
  boolean onEager(
      int peer,
      long communicator,
      int source,
      int tag,
      long signature,
      ModuleMemory data,
      long at,
      int bytes) {
    ReceiveRequest request = posted.take(communicator, source, tag);
    if (request == null) {
      statistics.unexpectedMessages.increment();
      keepEager(peer, communicator, source, tag, signature, data, at, bytes);
      return false;
    }
    fill(request, source, tag, signature, data, at, bytes);
    returnCredit(peer, bytes);
    request.complete();
    return posted.isNextFrom(source);
  }

  void onAnnounce(
      int peer, long communicator, int source, int tag, long signature, long length, long ticket) {
    ReceiveRequest request = posted.take(communicator, source, tag);
    if (request == null) {
      statistics.unexpectedMessages.increment();
      keep(store.take(0), peer, communicator, source, tag, signature, length, ticket);
    } else {
      accept(request, peer, source, tag, signature, length, ticket);
    }
  }

  /** If the message has been matched already, the sender learns that from the acceptance. */
  void onCancel(long communicator, int source, int tag, long ticket) {
    Unexpected message = unexpected.findAnnounced(communicator, source, tag, ticket);
    if (message != null) {
      Pair pair = pairs.with(message.peer);
      discard(message);
      pair.in.withdrawn.add(ticket);
      pairs.reply(pair);
    }
  }

  void receive(ReceiveRequest request) {
    Unexpected message = unexpected.find(request.comm().id(), request.rank(), request.tag());
    if (message == null) {
      posted.add(request);
    } else {
      receiveUnexpected(request, message);
    }
  }

  void receive(ReceiveRequest request, Arrival message) {
    Envelope envelope = message.envelope();
    MemorySegment payload = message.payload();
    if (payload == null) {
      accept(
          request,
          message.peer(),
          envelope.source(),
          envelope.tag(),
          envelope.signature(),
          envelope.bytes(),
          message.ticket());
    } else {
      fill(
          request,
          envelope.source(),
          envelope.tag(),
          envelope.signature(),
          ModuleMemory.checked(payload),
          0,
          (int) envelope.bytes());
      request.complete();
    }
  }

  @Nullable Envelope probe(long communicator, int source, int tag) {
    Unexpected message = unexpected.find(communicator, source, tag);
    return message == null ? null : message.envelope();
  }

  @Nullable Arrival matchedProbe(long communicator, int source, int tag) {
    Unexpected message = unexpected.find(communicator, source, tag);
    if (message == null) {
      return null;
    }
    Arrival arrival = message.toArrival();
    consume(message);
    return arrival;
  }

  void cancel(ReceiveRequest request) {
    if (posted.remove(request)) {
      request.completeCancelled();
    }
  }

  List<ReceiveRequest> posted() {
    return posted.oldestFirst();
  }

  List<Arrival> unexpected() {
    return unexpected.oldestFirst().stream().map(Unexpected::toArrival).toList();
  }

  void restore(List<ReceiveRequest> receives, List<Arrival> messages) {
    receives.forEach(posted::add);
    for (Arrival message : messages) {
      Envelope envelope = message.envelope();
      long communicator = envelope.communicator();
      MemorySegment payload = message.payload();
      int peer = message.peer();
      int source = envelope.source();
      int tag = envelope.tag();
      long signature = envelope.signature();
      if (payload == null) {
        keep(
            store.take(0),
            peer,
            communicator,
            source,
            tag,
            signature,
            envelope.bytes(),
            message.ticket());
      } else {
        keepEager(
            peer,
            communicator,
            source,
            tag,
            signature,
            ModuleMemory.checked(payload),
            0,
            (int) envelope.bytes());
      }
    }
  }

  /** Drops what a peer sent that nobody can receive any more. */
  void discardFrom(int peer) {
    for (Unexpected message : unexpected.oldestFirst()) {
      if (message.peer == peer) {
        discard(message);
      }
    }
  }

  void clear() {
    posted.clear();
    unexpected.oldestFirst().forEach(this::discard);
  }

  // The record leaves the queues before the request completes, as a listener may post the next.
  private void receiveUnexpected(ReceiveRequest request, Unexpected message) {
    int source = message.source;
    int tag = message.tag;
    long signature = message.signature;
    long length = message.length;
    if (message.isEager()) {
      fill(request, source, tag, signature, message.storage, 0, (int) length);
      consume(message);
      request.complete();
    } else {
      int peer = message.peer;
      long ticket = message.ticket;
      discard(message);
      accept(request, peer, source, tag, signature, length, ticket);
    }
  }

  private static void fill(
      ReceiveRequest request,
      int source,
      int tag,
      long signature,
      ModuleMemory data,
      long at,
      int bytes) {
    request.match(source, tag, bytes, signature);
    Buffers.append(request, data, at, (int) request.end());
  }

  private void accept(
      ReceiveRequest request,
      int peer,
      int source,
      int tag,
      long signature,
      long length,
      long ticket) {
    request.match(source, tag, length, signature);
    request.ticket(ticket);
    Pair pair = pairs.with(peer);
    pair.in.accepting.add(request);
    pairs.reply(pair);
  }

  private void returnCredit(int peer, int bytes) {
    Pair pair = pairs.with(peer);
    if (pair.in.consumed(bytes)) {
      pairs.attend(pair);
    }
  }

  private void keepEager(
      int peer,
      long communicator,
      int source,
      int tag,
      long signature,
      ModuleMemory data,
      long at,
      int bytes) {
    Unexpected message = store.take(bytes);
    data.get(at, message.payload, 0, bytes);
    keep(message, peer, communicator, source, tag, signature, bytes, 0);
    statistics.unexpectedBytes.add(bytes);
    statistics.unexpectedBytesPeak.raiseTo(statistics.unexpectedBytes.get());
  }

  private void keep(
      Unexpected message,
      int peer,
      long communicator,
      int source,
      int tag,
      long signature,
      long length,
      long ticket) {
    message.peer = peer;
    message.communicator = communicator;
    message.source = source;
    message.tag = tag;
    message.signature = signature;
    message.length = length;
    message.ticket = ticket;
    unexpected.add(message);
  }

  private void consume(Unexpected message) {
    if (message.isEager()) {
      returnCredit(message.peer, (int) message.length);
    }
    discard(message);
  }

  private void discard(Unexpected message) {
    if (message.isEager()) {
      statistics.unexpectedBytes.add(-message.length);
    }
    unexpected.remove(message);
    store.release(message);
  }
}
