package org.jmca.pml.ob1;

import java.util.ArrayList;
import java.util.List;
import org.jmca.pml.ob1.PeerStates.Pair;
import org.jmca.spi.Communicator;
import org.jmca.spi.MpiError;
import org.jmca.spi.PartingListener;
import org.jmca.spi.btl.Landing;
import org.jmca.spi.btl.Route;
import org.jmca.spi.datatype.ModuleMemory;
import org.jmca.spi.pml.Arrival;
import org.jmca.spi.pml.Channel;
import org.jmca.spi.pml.Envelope;
import org.jmca.spi.pml.Pending;
import org.jmca.spi.pml.PmlContext;
import org.jmca.spi.pml.PmlModule;
import org.jmca.spi.pml.PmlState;
import org.jmca.spi.pml.ReceiveRequest;
import org.jmca.spi.pml.SendRequest;
import org.jmca.spi.pml.Transfer;
import org.jspecify.annotations.Nullable;

/** Directs calls and fragments to the matcher and to each pair's two halves. */
final class Ob1Module implements PmlModule, PartingListener {
  private final Tickets tickets;
  private final PeerStates pairs;
  private final Matcher matcher;
  private boolean expectsMore;

  /** {@code window} is the eager credit that this rank has with each peer. */
  Ob1Module(PmlContext context, long window) {
    Statistics statistics = new Statistics(context);
    tickets = new Tickets(context);
    pairs = new PeerStates(context.rank(), context.routes(), window, tickets, statistics);
    matcher = new Matcher(context, pairs, statistics);
    context.scope().own(context.rank().onParting(this));
  }

  @Override
  public void parted(int peer) {
    pairs.part(peer);
  }

  @Override
  public void forgotten(int peer) {
    pairs.part(peer);
    matcher.discardFrom(peer);
  }

  @Override
  public Channel bind(Communicator comm, int rank) {
    return new Ob1Channel(comm, rank, pairs, matcher);
  }

  @Override
  public void send(SendRequest request) {
    Pair pair = pairOf(request);
    if (!pair.out.send(request)) {
      pairs.attend(pair);
    }
  }

  @Override
  public void receive(ReceiveRequest request) {
    matcher.receive(request);
  }

  @Override
  public void receive(ReceiveRequest request, Arrival message) {
    matcher.receive(request, message);
  }

  @Override
  public @Nullable Envelope probe(Communicator comm, int source, int tag) {
    return matcher.probe(comm.id(), source, tag);
  }

  @Override
  public @Nullable Arrival matchedProbe(Communicator comm, int source, int tag) {
    return matcher.matchedProbe(comm.id(), source, tag);
  }

  @Override
  public void cancel(Transfer request) {
    switch (request) {
      case ReceiveRequest receive -> matcher.cancel(receive);
      case SendRequest send -> {
        Pair pair = pairOf(send);
        pair.out.cancel(send);
        pairs.attend(pair);
      }
    }
  }

  @Override
  public void abandon(int peer, MpiError cause) {
    Pair pair = pairs.with(peer);
    // All leave their queues first, as a listener may start the next transfer.
    List<Transfer> doomed = new ArrayList<>(tickets.redeemAll(peer));
    pair.out.drainTo(doomed);
    pair.in.drainTo(doomed);
    doomed.forEach(transfer -> transfer.fail(cause));
  }

  @Override
  public void onFragment(Route from, int kind, ModuleMemory data, long at, int length) {
    int peer = from.peer().index();
    expectsMore = false;
    if (kind == Wire.EAGER) {
      long sourceAndTag = Wire.getLong(data, at + Wire.SOURCE_AND_TAG);
      expectsMore =
          matcher.onEager(
              peer,
              Wire.getLong(data, at + Wire.COMMUNICATOR),
              Wire.source(sourceAndTag),
              Wire.tag(sourceAndTag),
              Wire.getLong(data, at + Wire.SIGNATURE),
              data,
              at + Wire.EAGER_HEADER,
              length - Wire.EAGER_HEADER);
    } else if (kind == Wire.DATA) {
      pairs.with(peer).in.onData(data, at, length);
    } else {
      onControl(peer, kind, data, at);
    }
  }

  @Override
  public boolean findLanding(Route from, int kind, int length, Landing place) {
    return kind == Wire.DATA && pairs.with(from.peer().index()).in.findLanding(length, place);
  }

  @Override
  public boolean expectsMore() {
    return expectsMore;
  }

  @Override
  public Pending pending() {
    return Handover.pending(matcher, pairs, tickets);
  }

  @Override
  public PmlState handOver() {
    PmlState state = Handover.stateOf(matcher, pairs, tickets);
    pairs.stop();
    matcher.clear();
    tickets.clear();
    return state;
  }

  @Override
  public void takeOver(PmlState state) {
    Handover.restore(state, matcher, pairs, tickets);
  }

  private void onControl(int peer, int kind, ModuleMemory data, long at) {
    Pair pair = pairs.with(peer);
    switch (kind) {
      case Wire.ANNOUNCE, Wire.CANCEL -> onAnnouncement(peer, kind, data, at);
      case Wire.ACCEPT -> {
        pair.out.accepted(
            tickets.redeem(Wire.getLong(data, at)), Wire.getLong(data, at + Wire.WANTED));
        pairs.attend(pair);
      }
      case Wire.CANCELLED -> {
        SendRequest request = tickets.redeem(Wire.getLong(data, at));
        pair.out.cancelling.remove(request);
        request.completeCancelled();
      }
      case Wire.CREDIT -> pair.out.creditUsed -= Wire.getLong(data, at);
      case Wire.BROKEN -> pair.in.onBroken();
      case WRAPPER_TAG -> {
        // The peer has a wrapper that this rank lacks.
      }
      default -> throw new IllegalStateException("ob1 has no fragment of kind " + kind);
    }
  }

  private void onAnnouncement(int peer, int kind, ModuleMemory data, long at) {
    long communicator = Wire.getLong(data, at + Wire.COMMUNICATOR);
    long sourceAndTag = Wire.getLong(data, at + Wire.SOURCE_AND_TAG);
    int source = Wire.source(sourceAndTag);
    int tag = Wire.tag(sourceAndTag);
    long ticket = Wire.getLong(data, at + Wire.TICKET);
    if (kind == Wire.CANCEL) {
      matcher.onCancel(communicator, source, tag, ticket);
    } else {
      long signature = Wire.getLong(data, at + Wire.SIGNATURE);
      long length = Wire.getLong(data, at + Wire.LENGTH);
      matcher.onAnnounce(peer, communicator, source, tag, signature, length, ticket);
    }
  }

  private Pair pairOf(SendRequest request) {
    return pairs.with(request.peer());
  }
}
