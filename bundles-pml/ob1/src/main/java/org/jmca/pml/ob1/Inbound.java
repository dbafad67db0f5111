package org.jmca.pml.ob1;

import static org.jmca.spi.btl.BtlEndpoint.FULL;

import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.List;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.btl.Landing;
import org.jmca.spi.btl.Route;
import org.jmca.spi.datatype.ModuleMemory;
import org.jmca.spi.pml.ReceiveRequest;
import org.jmca.spi.pml.Transfer;

/** The receiver's half of the protocols, from one peer. */
final class Inbound {
  private static final long LARGEST_CREDIT_BATCH = 256 * 1024;

  final ArrayDeque<ReceiveRequest> accepting = new ArrayDeque<>();
  final ArrayDeque<ReceiveRequest> incoming = new ArrayDeque<>();
  final ArrayDeque<Long> withdrawn = new ArrayDeque<>();
  long creditOwed;

  private final Route route;
  private final long creditBatch;

  Inbound(Route route, long window) {
    this.route = route;
    this.creditBatch = Math.min(window / 4, LARGEST_CREDIT_BATCH);
  }

  boolean hasWork() {
    return !accepting.isEmpty() || !withdrawn.isEmpty() || creditOwed >= creditBatch;
  }

  /** Notes that an eager message takes no memory any more. Returns whether to tell the sender. */
  boolean consumed(int payload) {
    creditOwed += UnexpectedStore.cost(payload);
    return creditOwed >= creditBatch;
  }

  void onData(ModuleMemory data, long offset, int length) {
    ReceiveRequest request = incoming.getFirst();
    if (data == ModuleMemory.NONE) {
      request.advance(length);
    } else {
      Buffers.append(request, data, offset, length);
    }
    if (request.position() == request.end()) {
      incoming.removeFirst().complete();
    }
  }

  boolean findLanding(int length, Landing place) {
    ReceiveRequest request = incoming.getFirst();
    MemorySegment memory =
        length <= request.end() - request.position() ? Buffers.inNativeMemory(request, true) : null;
    if (memory != null) {
      place.set(memory, request.offset() + request.position());
    }
    return memory != null;
  }

  void onBroken() {
    ReceiveRequest request = incoming.removeFirst();
    request.end(request.position());
    request.fail(
        new MpiError(
            ErrorClass.BUFFER,
            "%s lost its send buffer after %d bytes of the message with tag %d"
                .formatted(route.peer(), request.position(), request.matchedTag())));
  }

  /** Gives up all work, for a peer that has died. */
  void drainTo(List<Transfer> unfinished) {
    for (ArrayDeque<ReceiveRequest> queue : List.of(incoming, accepting)) {
      queue.forEach(request -> request.end(request.position()));
      unfinished.addAll(queue);
      queue.clear();
    }
    withdrawn.clear();
    creditOwed = 0;
  }

  /** Sends the replies that the route has room for, and returns how many that was. */
  int flush() {
    int sent = 0;
    while (!accepting.isEmpty() && accept(accepting.getFirst())) {
      ReceiveRequest request = accepting.removeFirst();
      sent++;
      if (request.end() == 0) {
        request.complete();
      } else {
        incoming.add(request);
      }
    }
    while (!withdrawn.isEmpty() && sendNumber(Wire.CANCELLED, withdrawn.getFirst())) {
      withdrawn.removeFirst();
      sent++;
    }
    if (creditOwed >= creditBatch && sendNumber(Wire.CREDIT, creditOwed)) {
      creditOwed = 0;
      sent++;
    }
    return sent;
  }

  private boolean accept(ReceiveRequest request) {
    long at = route.claim(Wire.ACCEPT, Wire.ACCEPT_SIZE);
    if (at == FULL) {
      return false;
    }
    Wire.putLong(route.buffer(), at, request.ticket());
    Wire.putLong(route.buffer(), at + Wire.WANTED, request.end());
    route.commit();
    return true;
  }

  private boolean sendNumber(int kind, long number) {
    long at = route.claim(kind, Long.BYTES);
    if (at == FULL) {
      return false;
    }
    Wire.putLong(route.buffer(), at, number);
    route.commit();
    return true;
  }
}
