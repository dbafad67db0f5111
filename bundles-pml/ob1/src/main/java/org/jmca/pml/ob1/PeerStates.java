package org.jmca.pml.ob1;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jmca.spi.Progress;
import org.jmca.spi.RankView;
import org.jmca.spi.btl.Route;
import org.jmca.spi.btl.Routes;
import org.jspecify.annotations.Nullable;

/**
 * The state kept for each peer that has talked, and the polling of those with something to send.
 */
final class PeerStates implements Progress.Source {
  /** Both directions with one peer. */
  static final class Pair {
    final Route route;
    final Outbound out;
    final Inbound in;
    private boolean backlogged;

    private Pair(Route route, Outbound out, Inbound in) {
      this.route = route;
      this.out = out;
      this.in = in;
    }
  }

  private final RankView rank;
  private final Routes routes;
  private final long window;
  private final Tickets tickets;
  private final Statistics statistics;
  private final ArrayDeque<Pair> backlog = new ArrayDeque<>();
  private @Nullable Pair[] byPeer = new Pair[0];
  private boolean active;

  PeerStates(RankView rank, Routes routes, long window, Tickets tickets, Statistics statistics) {
    this.rank = rank;
    this.routes = routes;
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

  List<Pair> all() {
    List<Pair> all = new ArrayList<>();
    for (Pair pair : byPeer) {
      if (pair != null) {
        all.add(pair);
      }
    }
    return all;
  }

  private boolean awaits(int peer) {
    return tickets.oldestFirst().stream().anyMatch(send -> send.peer() == peer);
  }

  private Pair meet(int peer) {
    if (peer >= byPeer.length) {
      byPeer = Arrays.copyOf(byPeer, 2 * peer + 1);
    }
    Route route = routes.route(peer);
    Pair pair =
        new Pair(
            route, new Outbound(route, window, tickets, statistics), new Inbound(route, window));
    byPeer[peer] = pair;
    return pair;
  }
}
