package org.jmca.runtime.fault;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jmca.spi.Communicator;
import org.jmca.spi.MpiError;
import org.jmca.spi.datatype.TypeMap;
import org.jmca.spi.pml.Arrival;
import org.jmca.spi.pml.Channel;
import org.jmca.spi.pml.Envelope;
import org.jmca.spi.pml.ForwardingPmlModule;
import org.jmca.spi.pml.Pending;
import org.jmca.spi.pml.PmlModule;
import org.jmca.spi.pml.ReceiveRequest;
import org.jmca.spi.pml.SendRequest;
import org.jmca.spi.pml.Transfer;
import org.jspecify.annotations.Nullable;

/** Stands before the pml from the first fault on, and fails the transfers that could never end. */
final class GuardedPml extends ForwardingPmlModule {
  private static final byte[] NO_ROOM = {};

  private final Faults faults;
  private final Consumer<Transfer> withdrawing;

  /** {@code withdrawing} gets the transfers whose cancellation waits for an answer. */
  GuardedPml(PmlModule inner, Faults faults, Consumer<Transfer> withdrawing) {
    super(inner);
    this.withdrawing = withdrawing;
    this.faults = faults;
  }

  @Override
  public Channel bind(Communicator comm, int rank) {
    return faults.ofUnmatched(comm, rank, 0) == null ? inner.bind(comm, rank) : Channel.NONE;
  }

  @Override
  public void send(SendRequest request) {
    MpiError fault = faultOf(request);
    if (fault == null) {
      inner.send(request);
    } else {
      request.fail(fault);
    }
  }

  /** What a peer sent before it died can still be received. */
  @Override
  public void receive(ReceiveRequest request) {
    MpiError fault = faults.ofAllWith(request.comm(), request.tag());
    if (fault != null) {
      request.fail(fault);
      return;
    }
    inner.receive(request);
    failIfSenderHasDied(request);
    withdrawIfHopeless(request);
  }

  /** Also on a revoked communicator, as its sender can no longer take the message back. */
  @Override
  public void receive(ReceiveRequest request, Arrival message) {
    inner.receive(request, message);
    failIfSenderHasDied(request);
  }

  @Override
  public @Nullable Envelope probe(Communicator comm, int source, int tag) {
    return faults.ofAllWith(comm, tag) == null ? inner.probe(comm, source, tag) : null;
  }

  /** Cancels the transfers that have not matched and never will. Each then fails. */
  void withdrawHopeless() {
    Pending pending = inner.pending();
    pending.posted().forEach(this::withdrawIfHopeless);
    pending.inFlight().filter(SendRequest.class::isInstance).forEach(this::withdrawIfHopeless);
  }

  void withdrawIfHopeless(Transfer transfer) {
    MpiError fault = transfer.isMet() ? null : faultOf(transfer);
    if (fault != null) {
      transfer.failIfCancelled(fault);
      inner.cancel(transfer);
      if (!transfer.isMet()) {
        withdrawing.accept(transfer);
      }
    }
  }

  /**
   * Drops the messages that nobody can receive any more, which would hold their senders' credit.
   */
  void discardUnreceivable(Map<Long, Communicator> troubled) {
    // A living sender takes back what it has only announced. What is behind that must stay too.
    Set<List<Number>> blocked = new HashSet<>();
    for (Arrival message : inner.pending().unexpected()) {
      Envelope envelope = message.envelope();
      Communicator comm = troubled.get(envelope.communicator());
      if (comm == null || !faults.stopsAllWith(comm, envelope.tag())) {
        continue;
      }
      List<Number> queue = List.of(comm.id(), envelope.source(), envelope.tag());
      if (message.payload() == null && !faults.hasDied(message.peer())) {
        blocked.add(queue);
      } else if (!blocked.contains(queue)) {
        discard(comm, message);
      }
    }
  }

  private void discard(Communicator comm, Arrival message) {
    Envelope envelope = message.envelope();
    ReceiveRequest discarding = new ReceiveRequest();
    if (message.payload() == null) {
      discarding.prepare(comm, envelope.source(), envelope.tag(), NO_ROOM, 0, 0, TypeMap.BYTE);
    } else {
      discarding.prepareAllocating(comm, envelope.source(), envelope.tag());
    }
    inner.receive(discarding);
    failIfSenderHasDied(discarding);
  }

  private void failIfSenderHasDied(ReceiveRequest request) {
    if (!request.isMet() && request.ticket() != 0) {
      MpiError death = faults.ofPeer(request.comm(), request.peer());
      if (death != null) {
        inner.abandon(request.peer(), death);
      }
    }
  }

  private @Nullable MpiError faultOf(Transfer transfer) {
    boolean staysPosted =
        transfer instanceof ReceiveRequest receive
            && receive.rank() == Communicator.ANY_SOURCE
            && receive.outlastsFailures();
    return staysPosted
        ? faults.ofAllWith(transfer.comm(), transfer.tag())
        : faults.ofUnmatched(transfer.comm(), transfer.rank(), transfer.tag());
  }
}
