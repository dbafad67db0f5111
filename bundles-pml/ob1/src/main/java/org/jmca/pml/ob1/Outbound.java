package org.jmca.pml.ob1;

import static org.jmca.spi.btl.BtlEndpoint.FULL;

import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.List;
import org.jmca.spi.Communicator;
import org.jmca.spi.MpiError;
import org.jmca.spi.btl.Route;
import org.jmca.spi.datatype.ModuleMemory;
import org.jmca.spi.datatype.TypeMap;
import org.jmca.spi.pml.SendRequest;
import org.jmca.spi.pml.Transfer;

/** The sender's half of the protocols, towards one peer. */
final class Outbound {
  // One poll sends no more than this, so that two ranks that stream to each other both also read.
  private static final int FRAGMENTS_PER_POLL = 4;

  // The receiver holds its lock while it copies one.
  private static final int LONGEST_LOAN = 16 << 20;

  final ArrayDeque<SendRequest> queued = new ArrayDeque<>();
  final ArrayDeque<SendRequest> streaming = new ArrayDeque<>();
  final ArrayDeque<SendRequest> cancelling = new ArrayDeque<>();
  long creditUsed;

  private final Route route;
  private final long window;
  private final Tickets tickets;
  private final Statistics statistics;

  Outbound(Route route, long window, Tickets tickets, Statistics statistics) {
    this.route = route;
    this.window = window;
    this.tickets = tickets;
    this.statistics = statistics;
  }

  boolean hasWork() {
    return !queued.isEmpty() || !streaming.isEmpty() || !cancelling.isEmpty();
  }

  boolean trySend(
      Communicator comm,
      int tag,
      long signature,
      Object base,
      long offset,
      long bytes,
      TypeMap type) {
    return queued.isEmpty()
        && mayBeEager(bytes)
        && sendEager(comm, tag, signature, base, offset, (int) bytes, type);
  }

  /** Returns false if the request had to queue. */
  boolean send(SendRequest request) {
    if (queued.isEmpty() && begin(request)) {
      finishIfEager(request);
      return true;
    }
    queued.add(request);
    return false;
  }

  void accepted(SendRequest request, long bytesWanted) {
    cancelling.remove(request);
    request.end(bytesWanted);
    if (bytesWanted == 0) {
      request.complete();
    } else {
      streaming.add(request);
    }
  }

  void cancel(SendRequest request) {
    if (request.ticket() == 0) {
      if (queued.remove(request)) {
        request.completeCancelled();
      }
    } else if (tickets.isAnnounced(request) && !cancelling.contains(request)) {
      cancelling.add(request);
    }
  }

  /** Gives up all work, for a peer that has died. */
  void drainTo(List<Transfer> unfinished) {
    unfinished.addAll(queued);
    unfinished.addAll(streaming);
    queued.clear();
    streaming.clear();
    cancelling.clear();
  }

  /** Sends what the route has room for, and returns how many fragments that was. */
  int flush() {
    int sent = 0;
    while (!queued.isEmpty() && begin(queued.getFirst())) {
      finishIfEager(queued.removeFirst());
      sent++;
    }
    while (!cancelling.isEmpty() && writeAnnouncement(Wire.CANCEL, cancelling.getFirst())) {
      cancelling.removeFirst();
      sent++;
    }
    for (int piece = 0; piece < FRAGMENTS_PER_POLL && !streaming.isEmpty(); piece++) {
      if (!sendPiece(streaming.getFirst())) {
        break;
      }
      sent++;
    }
    return sent;
  }

  private boolean mayBeEager(long bytes) {
    return route.isOpen()
        && bytes >= 0
        && bytes <= route.eagerLimit() - Wire.EAGER_HEADER
        && creditUsed + UnexpectedStore.cost((int) bytes) <= window;
  }

  /** Sends a request's first fragment. It completes nothing, as a listener may send in its turn. */
  private boolean begin(SendRequest request) {
    if (request.mode() == SendRequest.Mode.SYNCHRONOUS || !mayBeEager(request.bytes())) {
      return announce(request);
    }
    try {
      return sendEager(
          request.comm(),
          request.tag(),
          request.signature(),
          request.base(),
          request.offset(),
          (int) request.bytes(),
          request.type());
    } catch (MpiError unreadable) {
      if (request.tag() < 0) {
        // A collective's peer is sure to wait, so it must hear that the message is broken.
        return announce(request);
      }
      request.spoil(unreadable);
      return true;
    }
  }

  private static void finishIfEager(SendRequest request) {
    if (request.ticket() == 0) {
      request.complete();
    }
  }

  private boolean sendEager(
      Communicator comm,
      int tag,
      long signature,
      Object base,
      long offset,
      int bytes,
      TypeMap type) {
    try {
      boolean sent =
          type.isContiguous()
              ? route.send(
                  Wire.EAGER,
                  Wire.word(comm.id()),
                  Wire.word(Wire.sourceAndTag(comm.rank(), tag)),
                  Wire.word(signature),
                  base,
                  offset,
                  bytes)
              : sendPacked(comm, tag, signature, base, offset, bytes, type);
      if (sent) {
        creditUsed += UnexpectedStore.cost(bytes);
        statistics.eagerSends.increment();
      }
      return sent;
    } catch (IllegalStateException | WrongThreadException closed) {
      throw Buffers.lost("send", closed);
    }
  }

  private boolean sendPacked(
      Communicator comm,
      int tag,
      long signature,
      Object base,
      long offset,
      int bytes,
      TypeMap type) {
    long at = route.claim(Wire.EAGER, Wire.EAGER_HEADER + bytes);
    if (at == FULL) {
      return false;
    }
    type.pack(base, offset, 0, route.buffer(), at + Wire.EAGER_HEADER, bytes);
    Wire.putEnvelope(route.buffer(), at, comm, tag, signature);
    route.commit();
    return true;
  }

  private boolean announce(SendRequest request) {
    request.ticket(tickets.next());
    if (!writeAnnouncement(Wire.ANNOUNCE, request)) {
      request.ticket(0);
      return false;
    }
    tickets.add(request);
    statistics.rendezvousSends.increment();
    return true;
  }

  private boolean writeAnnouncement(int kind, SendRequest request) {
    long at = route.claim(kind, Wire.ANNOUNCE_SIZE);
    if (at == FULL) {
      return false;
    }
    ModuleMemory fragment = route.buffer();
    Wire.putEnvelope(fragment, at, request.comm(), request.tag(), request.signature());
    Wire.putLong(fragment, at + Wire.TICKET, request.ticket());
    Wire.putLong(fragment, at + Wire.LENGTH, request.bytes());
    route.commit();
    return true;
  }

  private boolean sendPiece(SendRequest request) {
    if (request.position() == request.end()) {
      return finishUnlessLent();
    }
    if (route.lends() && lendPiece(request)) {
      return true;
    }
    MemorySegment reachable =
        route.longestNativeLoan() > 0 && request.end() > route.maxSendSize()
            ? Buffers.inNativeMemory(request, false)
            : null;
    if (reachable != null) {
      return lendNativePiece(request, reachable);
    }
    boolean broken = request.error() != null;
    int bytes = broken ? 0 : (int) Math.min(pieceOf(request), request.end() - request.position());
    long at = route.claim(broken ? Wire.BROKEN : Wire.DATA, bytes);
    if (at == FULL) {
      return false;
    }
    if (!broken && !packPiece(request, at, bytes)) {
      return sendPiece(request);
    }
    route.commit();
    request.advance(bytes);
    if (broken) {
      streaming.removeFirst().complete();
    } else if (request.position() == request.end()) {
      finishUnlessLent();
    }
    return true;
  }

  /** Data with gaps is slow to copy, so the receiver gets a part to unpack early. */
  private long pieceOf(SendRequest request) {
    int longest = route.maxSendSize();
    return request.type().isContiguous()
        ? longest
        : Math.clamp(request.end() / 8, longest / 8, longest);
  }

  /** Has the receiver copy straight from the send buffer, if that has no gaps. */
  private boolean lendPiece(SendRequest request) {
    MemorySegment whole =
        request.type().isContiguous() && request.error() == null
            ? Buffers.lendable(request.base())
            : null;
    long bytes = Math.min(LONGEST_LOAN, request.end() - request.position());
    if (whole == null
        || !route.lend(Wire.DATA, whole.asSlice(request.offset() + request.position(), bytes))) {
      return false;
    }
    request.advance(bytes);
    return true;
  }

  private boolean lendNativePiece(SendRequest request, MemorySegment memory) {
    int bytes = (int) Math.min(route.longestNativeLoan(), request.end() - request.position());
    if (!route.lendNative(Wire.DATA, memory, request.offset() + request.position(), bytes)) {
      return false;
    }
    request.advance(bytes);
    return true;
  }

  /** Completes the oldest streaming send, all of which has left, once its buffer is free again. */
  private boolean finishUnlessLent() {
    if (route.hasLoans()) {
      return false;
    }
    streaming.removeFirst().complete();
    return true;
  }

  private boolean packPiece(SendRequest request, long at, int bytes) {
    try {
      Buffers.pack(
          request.type(),
          request.base(),
          request.offset(),
          request.position(),
          route.buffer(),
          at,
          bytes);
      return true;
    } catch (MpiError unreadable) {
      request.spoil(unreadable);
      return false;
    }
  }
}
