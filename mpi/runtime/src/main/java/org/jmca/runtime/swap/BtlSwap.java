package org.jmca.runtime.swap;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jmca.base.Components;
import org.jmca.base.Instance;
import org.jmca.base.Selected;
import org.jmca.base.Selection;
import org.jmca.runtime.RankCore;
import org.jmca.runtime.control.ControlException;
import org.jmca.runtime.control.Message;
import org.jmca.runtime.progress.Absence;
import org.jmca.runtime.progress.ProgressEngine;
import org.jmca.runtime.route.Card;
import org.jmca.runtime.route.PeerRoute;
import org.jmca.runtime.route.PeerRoute.Connection;
import org.jmca.runtime.route.Router;
import org.jmca.spi.Peer;
import org.jmca.spi.btl.BtlComponent;
import org.jmca.spi.btl.BtlModule;
import org.jspecify.annotations.Nullable;

/** Moves routes to other transports. New connections are made first, so the pause is short. */
final class BtlSwap implements Swap {
  private static final String SURVEY = "survey";
  private static final String OPEN = "open";
  private static final String CONNECT = "connect";

  private final Change change;
  private final RankCore core;
  private final Router router;
  private final Components<BtlComponent> btls;
  private final Quiet quiet;
  private final @Nullable Absence absence;
  private final List<Selected<BtlModule>> before;
  private final List<Selected<BtlModule>> after = new ArrayList<>();
  private final List<Selected<BtlModule>> unused = new ArrayList<>();
  private final Map<Peer, Card> cards = new HashMap<>();
  private final Map<PeerRoute, Connection> planned = new HashMap<>();
  private @Nullable Selection<BtlModule> added;

  BtlSwap(
      Change change,
      RankCore core,
      Components<BtlComponent> btls,
      Quiet quiet,
      @Nullable Absence absence) {
    this.change = change;
    this.core = core;
    this.router = core.router();
    this.btls = btls;
    this.quiet = quiet;
    this.absence = absence;
    this.before = router.transports();
  }

  @Override
  public void lead(Rounds rounds) {
    // If one container brings a new module, the other ranks make one too. So no module hears from
    // two modules of one peer, or keeps connections to those that have closed.
    boolean renews =
        change.order().isForced()
            && rounds.run(SURVEY, Message.EMPTY).stream().anyMatch(own -> own.number(0) > 0);
    rounds.run(CONNECT, Message.ofAll(rounds.run(OPEN, Message.of(renews))));
    Quiet.lead(rounds);
  }

  @Override
  public Message step(String name, Message input) throws IOException {
    return switch (name) {
      case SURVEY -> Message.of(change.roster(btls).stream().filter(change::isStandby).count());
      case OPEN -> open(Boolean.parseBoolean(input.text(0)));
      case CONNECT -> connect(input.messages());
      case PAUSE -> {
        Message sent = quiet.pause();
        core.cards().stopGuests(quiet.limit());
        yield sent;
      }
      case Quiet.DRAIN -> quiet.drain(input);
      default -> throw Swap.unknownStep(name);
    };
  }

  @Override
  public void commit() {
    router.reroute(after, cards, planned, absence);
    core.cards().changeIsOver(true);
    quiet.resume();
    before.stream().filter(old -> !after.contains(old)).forEach(unused::add);
    added = null;
  }

  @Override
  public void abort() {
    core.cards().changeIsOver(false);
    quiet.resume();
    after.stream().filter(made -> !before.contains(made)).forEach(unused::add);
  }

  @Override
  public void finish() {
    for (Selected<BtlModule> transport : unused) {
      try {
        underLock(core.progress(), transport.module()::stop);
      } finally {
        transport.reject(transport.instance().reason());
      }
    }
    for (Selection<?> selection : btls.selections()) {
      if (selection.equals(added) || selection.modules().isEmpty()) {
        selection.close();
      }
    }
  }

  static void underLock(ProgressEngine progress, Runnable action) {
    progress.lockFirst();
    try {
      action.run();
    } finally {
      progress.unlock();
    }
  }

  private Message open(boolean renews) {
    change.write();
    List<Instance<BtlComponent>> roster = change.roster(btls);
    before.stream().filter(old -> roster.contains(old.instance())).forEach(after::add);
    List<Instance<BtlComponent>> newcomers =
        roster.stream()
            .filter(one -> change.isStandby(one) || (renews && change.isOurs(one.identity())))
            .toList();
    Selection<BtlModule> selection =
        btls.selectAll("transports", newcomers, (btl, base) -> btl.query(core.context(base)));
    added = selection;
    change.requireSound(selection);
    if (!newcomers.isEmpty() && selection.modules().isEmpty() && after.size() < before.size()) {
      throw new ControlException("the new version offers no transport:" + selection.explain());
    }
    for (Selected<BtlModule> transport : selection.modules()) {
      after.removeIf(old -> old.instance().equals(transport.instance()));
      after.add(transport);
      underLock(core.progress(), transport.module()::start);
    }
    after.sort(
        Comparator.<Selected<BtlModule>>comparingInt(transport -> -transport.priority())
            .thenComparing(transport -> transport.instance().identity().name()));
    return Message.of((Object) core.card().withTransports(Router.addresses(after)).encode());
  }

  private void requireRoute(Peer peer, Card card) {
    if (!Router.reaches(after, peer, card)) {
      throw new ControlException(
          "%s is the last route to %s: no other transport would reach it"
              .formatted(change.component(), peer.self() ? "the rank itself" : peer));
    }
  }

  private Message connect(List<Message> published) throws IOException {
    boolean losesOne = !after.containsAll(before) && !change.order().isForced();
    for (int rank = 0; rank < published.size(); rank++) {
      Peer peer = core.peer(rank);
      Card card = Card.decode(published.get(rank).bytes(0));
      cards.put(peer, card);
      if (losesOne) {
        requireRoute(peer, card);
      }
    }
    for (Peer guest : core.peers().guests().all()) {
      if (losesOne && router.dependsOn(guest)) {
        requireRoute(guest, core.cards().fetch(guest));
      }
    }
    Map<PeerRoute, @Nullable Connection> current = new HashMap<>();
    underLock(
        core.progress(),
        () -> router.routes().forEach(route -> current.put(route, route.connection())));
    current.forEach(
        (route, now) -> {
          Card card = cards.get(route.peer());
          if (now != null && card != null && Router.reaches(after, route.peer(), card)) {
            planned.put(route, router.plan(route.peer(), now, after, card));
          }
        });
    quiet.rehearse();
    return Message.EMPTY;
  }
}
