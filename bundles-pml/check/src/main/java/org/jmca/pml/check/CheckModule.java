package org.jmca.pml.check;

import java.util.ArrayList;
import java.util.List;
import org.jmca.base.Log;
import org.jmca.spi.Communicator;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.RankView;
import org.jmca.spi.Request;
import org.jmca.spi.btl.Route;
import org.jmca.spi.datatype.ModuleMemory;
import org.jmca.spi.pml.Arrival;
import org.jmca.spi.pml.ForwardingPmlModule;
import org.jmca.spi.pml.Pending;
import org.jmca.spi.pml.PmlContext;
import org.jmca.spi.pml.PmlModule;
import org.jmca.spi.pml.PmlState;
import org.jmca.spi.pml.PmlState.Memo;
import org.jmca.spi.pml.ProgramObserver;
import org.jmca.spi.pml.ReceiveRequest;
import org.jmca.spi.pml.SendRequest;
import org.jmca.spi.pml.Transfer;
import org.jmca.support.CallSite;
import org.jspecify.annotations.Nullable;

/** Shows the program's calls to the checks. The library's own messages pass unchecked. */
final class CheckModule extends ForwardingPmlModule implements ProgramObserver {
  private final RankView rank;
  private final Log log;
  private final boolean synchronous;
  private final boolean followsHandles;
  private final Outboxes outboxes;
  private final Matches matches;
  private final OpenHandles openHandles;
  // A non-blocking call starts a transfer and then hands it out: one walk of the stack serves both.
  private @Nullable Request latest;
  private CallSite latestSite = CallSite.UNKNOWN;

  // A failure leaves messages behind that the program could not have received.
  private boolean hasLostPeer;

  CheckModule(PmlModule inner, PmlContext context, boolean synchronous, boolean followsHandles) {
    super(inner);
    this.rank = context.rank();
    this.log = context.log();
    this.synchronous = synchronous;
    this.followsHandles = followsHandles;
    this.outboxes = new Outboxes(inner, rank, context.routes());
    context.scope().own(rank.onParting(outboxes));
    this.matches = new Matches(inner, rank, outboxes);
    this.openHandles = new OpenHandles(rank);
  }

  @Override
  public void send(SendRequest request) {
    if (synchronous && request.tag() >= 0 && request.mode() == SendRequest.Mode.STANDARD) {
      request.makeSynchronous();
    }
    if (hasNote(request)) {
      SendDescription note = SendDescription.of(request, siteOf(request));
      outboxes.post(request.peer(), box -> box.send(request, note));
    } else {
      outboxes.post(request.peer(), box -> box.sendWithoutNote(request));
    }
  }

  @Override
  public void receive(ReceiveRequest request) {
    if (isTheProgram(request)) {
      CallSite site = siteOf(request);
      openHandles.requireUnowned(request, site);
      matches.watch(request, site);
    }
    inner.receive(request);
  }

  @Override
  public void receive(ReceiveRequest request, Arrival message) {
    CallSite site = siteOf(request);
    openHandles.requireUnowned(request, site);
    matches.receiveProbed(message, request, site);
    inner.receive(request, message);
  }

  @Override
  public @Nullable Arrival matchedProbe(Communicator comm, int source, int tag) {
    Arrival message = inner.matchedProbe(comm, source, tag);
    if (message != null) {
      matches.probed(message);
    }
    return message;
  }

  @Override
  public void cancel(Transfer request) {
    switch (request) {
      case SendRequest send -> outboxes.post(send.peer(), box -> box.cancel(send));
      case ReceiveRequest receive -> {
        // It has matched already, or else never will.
        matches.forget(receive);
        inner.cancel(receive);
      }
    }
  }

  @Override
  public void abandon(int peer, MpiError cause) {
    hasLostPeer = true;
    outboxes.abandon(peer);
    inner.abandon(peer, cause);
  }

  @Override
  public void onFragment(Route from, int tag, ModuleMemory data, long offset, int length) {
    if (tag == WRAPPER_TAG) {
      matches.onFragment(from.peer().index(), data.segment().asSlice(offset, length));
    } else {
      inner.onFragment(from, tag, data, offset, length);
    }
  }

  @Override
  public Pending pending() {
    return outboxes.addedTo(inner.pending());
  }

  @Override
  public PmlState handOver() {
    List<Memo> memos = new ArrayList<>();
    outboxes.handOver(memos);
    matches.handOver(memos);
    openHandles.handOver(memos);
    PmlState state = inner.handOver();
    memos.addAll(state.memos());
    return state.withMemos(memos);
  }

  @Override
  public void takeOver(PmlState state) {
    inner.takeOver(state);
    for (ReceiveRequest request : state.pending().posted()) {
      if (isTheProgram(request)) {
        matches.watch(request, CallSite.UNKNOWN);
      }
    }
    for (Memo memo : state.memos()) {
      outboxes.takeOver(memo);
      matches.takeOver(memo);
      openHandles.takeOver(memo);
    }
  }

  @Override
  public void began(Request request) {
    openHandles.began(request, request == latest ? latestSite : CallSite.here());
    latest = null;
  }

  @Override
  public void ended(Request request, boolean seenComplete) {
    openHandles.ended(request, seenComplete);
  }

  @Override
  public void made(Object handle, String kind) {
    if (followsHandles) {
      openHandles.made(handle, kind);
    }
  }

  @Override
  public void freed(Object handle) {
    openHandles.freed(handle);
  }

  /** Only the first rank to end the job is heard, so each says here what it has. */
  @Override
  public void finalizing() {
    String left = unreceived() + openHandles.leaks();
    if (!left.isEmpty()) {
      log.warn(rank.self() + " left these behind at Finalize:" + left);
    }
  }

  @Override
  public void finalized() {
    String pending = unreceived() + openHandles.incomplete();
    if (!pending.isEmpty()) {
      MpiError mistake =
          new MpiError(ErrorClass.PENDING, "communication is unfinished at Finalize" + pending);
      rank.abort(mistake);
      throw mistake;
    }
  }

  private String unreceived() {
    return hasLostPeer ? "" : matches.unreceived().toString();
  }

  private CallSite siteOf(Request request) {
    latest = request;
    latestSite = CallSite.here();
    return latestSite;
  }

  private static boolean isTheProgram(ReceiveRequest request) {
    return request.tag() >= Communicator.ANY_TAG;
  }

  /** Another job may not be checked, and may leave at any time. */
  private boolean hasNote(SendRequest request) {
    return request.tag() >= 0 && request.peer() < rank.worldSize();
  }
}
