package org.jmca.pml.check;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jmca.pml.check.SendDescription.Address;
import org.jmca.pml.check.SendDescription.Signal;
import org.jmca.spi.Communicator;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.RankView;
import org.jmca.spi.datatype.Contents;
import org.jmca.spi.pml.Arrival;
import org.jmca.spi.pml.Envelope;
import org.jmca.spi.pml.PmlModule;
import org.jmca.spi.pml.PmlState.Memo;
import org.jmca.spi.pml.ReceiveRequest;
import org.jmca.support.CallSite;

/** Pairs each message's note with the receive that the message matches, and compares the two. */
final class Matches implements ReceiveRequest.MatchListener {
  private static final String INBOX = "check/inbox";
  private static final String POSTED = "check/posted";
  private static final String PROBED = "check/probed";
  private static final List<Signal> SIGNALS = List.of(Signal.values());

  private final PmlModule inner;
  private final RankView rank;
  private final Outboxes outboxes;
  // Only of peers whose notes line up with their messages.
  private final Map<Integer, Inbox> inboxes = new HashMap<>();
  private final Set<Integer> askedToStart = new HashSet<>();
  private final Map<ReceiveRequest, CallSite> posted = new LinkedHashMap<>();
  private final IdentityHashMap<Arrival, SendDescription> probed = new IdentityHashMap<>();

  Matches(PmlModule inner, RankView rank, Outboxes outboxes) {
    this.inner = inner;
    this.rank = rank;
    this.outboxes = outboxes;
  }

  void onFragment(int peer, MemorySegment fragment) {
    Signal signal = SIGNALS.get(fragment.get(JAVA_BYTE, 0));
    switch (signal) {
      case START -> {
        askedToStart.remove(peer);
        inboxes.put(peer, new Inbox(waitingFrom(peer)));
      }
      case STOP -> inboxes.remove(peer);
      case START_AGAIN -> outboxes.post(peer, Outbox::startAgain);
      case PART, LAST_PART ->
          onPart(peer, fragment.asSlice(1).toArray(JAVA_BYTE), signal == Signal.LAST_PART);
    }
  }

  void watch(ReceiveRequest request, CallSite site) {
    posted.put(request, site);
    request.listenForMatch(this);
  }

  void forget(ReceiveRequest request) {
    posted.remove(request);
    request.listenForMatch(null);
  }

  @Override
  public void matched(ReceiveRequest request, long messageBytes) {
    CallSite site = posted.getOrDefault(request, CallSite.UNKNOWN);
    forget(request);
    Communicator comm = request.comm();
    int source = request.matchedSource();
    int peer = comm.remote().peer(source);
    Envelope envelope = new Envelope(comm.id(), source, request.matchedTag(), messageBytes);
    compare(peer, take(peer, envelope), request, site);
  }

  /** A matched probe has taken the message. */
  void probed(Arrival message) {
    probed.put(message, take(message.peer(), message.envelope()));
  }

  void receiveProbed(Arrival message, ReceiveRequest request, CallSite site) {
    SendDescription note = probed.remove(message);
    if (note != null) {
      compare(message.peer(), note, request, site);
    }
  }

  /** Counts the messages that the program has not received. Nothing changes. */
  Tally unreceived() {
    Tally tally = new Tally();
    probed.forEach(
        (message, note) ->
            tally.add("probed but never received: " + describe(message.peer(), note)));
    Map<Integer, Inbox> copies = new HashMap<>();
    inboxes.forEach((peer, inbox) -> copies.put(peer, inbox.copy()));
    for (Arrival message : inner.pending().unexpected()) {
      if (message.envelope().tag() >= 0) {
        Inbox notes = copies.computeIfAbsent(message.peer(), _ -> new Inbox(List.of()));
        tally.add("never received: " + describe(message.peer(), notes.take(message.envelope())));
      }
    }
    return tally;
  }

  void handOver(List<Memo> memos) {
    inboxes.forEach(
        (peer, inbox) ->
            memos.add(
                new Memo(
                    INBOX,
                    List.of(peer, inbox.all().stream().map(SendDescription::encode).toList()))));
    posted.forEach(
        (request, site) -> {
          request.listenForMatch(null);
          memos.add(new Memo(POSTED, List.of(request, site)));
        });
    probed.forEach((message, note) -> memos.add(new Memo(PROBED, List.of(message, note.encode()))));
  }

  void takeOver(Memo memo) {
    Object subject = memo.values().getFirst();
    Object known = memo.values().getLast();
    switch (memo.topic()) {
      case INBOX -> {
        Inbox inbox = new Inbox(List.of());
        ((List<?>) known).forEach(note -> inbox.add(SendDescription.decode((byte[]) note)));
        inboxes.put((Integer) subject, inbox);
      }
      case POSTED -> watch((ReceiveRequest) subject, (CallSite) known);
      case PROBED -> probed.put((Arrival) subject, SendDescription.decode((byte[]) known));
      default -> {}
    }
  }

  private void onPart(int peer, byte[] part, boolean last) {
    Inbox inbox = inboxes.get(peer);
    if (inbox == null) {
      if (askedToStart.add(peer)) {
        outboxes.post(peer, Outbox::askForStart);
      }
      return;
    }
    inbox.addPart(part);
    if (last) {
      SendDescription note = inbox.addWhole();
      if (note.ready() && posted.keySet().stream().noneMatch(one -> fits(one, note.address()))) {
        rank.abort(
            new MpiError(
                ErrorClass.OTHER,
                "a ready send has no receive\n  %s sends %s\n  %s has posted no matching receive"
                    .formatted(rank.peer(peer), note, rank.self())));
      }
    }
  }

  private static boolean fits(ReceiveRequest receive, Address address) {
    return receive.comm().id() == address.communicator()
        && (receive.rank() == Communicator.ANY_SOURCE || receive.rank() == address.source())
        && (receive.tag() == Communicator.ANY_TAG || receive.tag() == address.tag());
  }

  private void compare(int peer, SendDescription note, ReceiveRequest request, CallSite site) {
    Contents sent = note.contents();
    // Where only the length is wrong, the receive fails by itself, and the program may expect that.
    if (!sent.isTyped()
        || request.bytes() == 0
        || sent.agreesWith(Contents.of(request.type(), sent.bytes()))) {
      return;
    }
    MpiError mistake =
        new MpiError(
            ErrorClass.TYPE,
            "a send and its receive have different types, on %s\n  %s sends %s\n  %s receives %s in %s"
                .formatted(
                    request.comm(),
                    rank.peer(peer),
                    note,
                    rank.self(),
                    Contents.of(request.type(), request.bytes()),
                    site));
    request.spoil(mistake);
    rank.abort(mistake);
  }

  private SendDescription take(int peer, Envelope envelope) {
    Inbox inbox = inboxes.get(peer);
    return inbox == null ? SendDescription.blank(envelope) : inbox.take(envelope);
  }

  private List<Envelope> waitingFrom(int peer) {
    return inner.pending().unexpected().stream()
        .filter(message -> message.peer() == peer && message.envelope().tag() >= 0)
        .map(Arrival::envelope)
        .toList();
  }

  private String describe(int peer, SendDescription note) {
    return "the message that " + rank.peer(peer) + " sent, " + note;
  }
}
