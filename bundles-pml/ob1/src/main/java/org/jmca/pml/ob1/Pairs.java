package org.jmca.pml.ob1;

import static java.util.stream.Collectors.groupingBy;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jmca.spi.Progress;
import org.jmca.spi.RankView;
import org.jmca.spi.btl.Route;
import org.jmca.spi.pml.PmlState;
import org.jmca.spi.pml.SendRequest;
import org.jspecify.annotations.Nullable;

/**
 * The state kept for each peer that has talked, and the polling of those with something to send.
 */
final class Pairs implements Progress.Source {
  /** Both directions with one peer. */
  static final class Pair {
    final Outbound out;
    final Inbound in;
    private boolean backlogged;

    private Pair(Outbound out, Inbound in) {
      this.out = out;
      this.in = in;
    }
  }

  private final RankView rank;
  private final long window;
  private final Tickets tickets;
  private final Statistics statistics;
  private final ArrayDeque<Pair> backlog = new ArrayDeque<>();
  private @Nullable Pair[] byPeer = new Pair[0];
  private boolean active;

  Pairs(RankView rank, long window, Tickets tickets, Statistics statistics) {
    this.rank = rank;
    this.window = window;
    this.tickets = tickets;
    this.statistics = statistics;
  }

  Pair with(int peer) {
    Pair pair = peer < byPeer.length ? byPeer[peer] : null;
    return pair != null ? pair : meet(peer);
  }

  /** Starts the credit afresh, as the peer does, and drops the pair unless it has work. */
  void part(int peer) {
    Pair pair = peer < byPeer.length ? byPeer[peer] : null;
    if (pair == null) {
      return;
    }
    pair.out.creditUsed = 0;
    pair.in.creditOwed = 0;
    if (!pair.in.hasWork() && !pair.out.hasWork() && pair.in.incoming.isEmpty() && !awaits(peer)) {
      backlog.remove(pair);
      byPeer[peer] = null;
    }
  }

  /** Has the pair flushed at each poll, until it has nothing more to send. */
  void attend(Pair pair) {
    if (!pair.backlogged) {
      pair.backlogged = true;
      backlog.add(pair);
    }
    if (!active) {
      active = true;
      rank.progress().activate(this);
    }
  }

  /** Sends the pair's replies at once if it can. */
  void reply(Pair pair) {
    pair.in.flush();
    if (pair.in.hasWork()) {
      attend(pair);
    }
  }

  @Override
  public int poll() {
    int sent = 0;
    for (int left = backlog.size(); left > 0; left--) {
      Pair pair = backlog.removeFirst();
      sent += pair.in.flush() + pair.out.flush();
      pair.backlogged = pair.in.hasWork() || pair.out.hasWork();
      if (pair.backlogged) {
        backlog.add(pair);
      }
    }
    if (backlog.isEmpty()) {
      stop();
    }
    return sent;
  }

  void stop() {
    active = false;
    rank.progress().deactivate(this);
  }

  List<PmlState.Pair> snapshot() {
    Map<Integer, List<SendRequest>> announced =
        tickets.oldestFirst().stream()
            .collect(groupingBy(send -> send.comm().remote().peer(send.rank())));
    List<PmlState.Pair> states = new ArrayList<>();
    for (int peer = 0; peer < byPeer.length; peer++) {
      Pair pair = byPeer[peer];
      if (pair != null) {
        states.add(
            new PmlState.Pair(
                peer,
                pair.out.creditUsed,
                pair.in.creditOwed,
                List.copyOf(pair.out.queued),
                announced.getOrDefault(peer, List.of()),
                List.copyOf(pair.out.streaming),
                List.copyOf(pair.out.cancelling),
                List.copyOf(pair.in.accepting),
                List.copyOf(pair.in.incoming),
                List.copyOf(pair.in.withdrawn)));
      }
    }
    return states;
  }

  void restore(PmlState.Pair state) {
    Pair pair = with(state.peer());
    pair.out.creditUsed = state.creditUsed();
    pair.out.queued.addAll(state.queued());
    state.announced().forEach(tickets::add);
    pair.out.streaming.addAll(state.streaming());
    pair.out.cancelling.addAll(state.cancelling());
    pair.in.creditOwed = state.creditOwed();
    pair.in.accepting.addAll(state.accepting());
    pair.in.incoming.addAll(state.incoming());
    pair.in.withdrawn.addAll(state.withdrawn());
    attend(pair);
  }

  private boolean awaits(int peer) {
    return tickets.oldestFirst().stream()
        .anyMatch(send -> send.comm().remote().peer(send.rank()) == peer);
  }

  private Pair meet(int peer) {
    if (peer >= byPeer.length) {
      byPeer = Arrays.copyOf(byPeer, 2 * peer + 1);
    }
    Route route = rank.route(peer);
    Pair pair =
        new Pair(new Outbound(route, window, tickets, statistics), new Inbound(route, window));
    byPeer[peer] = pair;
    return pair;
  }
}
