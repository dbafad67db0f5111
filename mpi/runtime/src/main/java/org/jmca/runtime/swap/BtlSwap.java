package org.jmca.runtime.swap;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jmca.base.Components;
import org.jmca.base.Framework;
import org.jmca.base.Instance;
import org.jmca.base.Query;
import org.jmca.base.Selected;
import org.jmca.base.Selection;
import org.jmca.base.container.Change;
import org.jmca.runtime.control.ControlException;
import org.jmca.runtime.control.Handlers;
import org.jmca.runtime.control.Nothing;
import org.jmca.runtime.control.Topic;
import org.jmca.runtime.joined.GuestCards;
import org.jmca.runtime.progress.MissingComponent;
import org.jmca.runtime.progress.ProgressEngine;
import org.jmca.runtime.request.PmlSlot;
import org.jmca.runtime.route.Card;
import org.jmca.runtime.route.PeerRoute;
import org.jmca.runtime.route.PeerRoute.Connection;
import org.jmca.runtime.route.Peers;
import org.jmca.runtime.route.Router;
import org.jmca.runtime.route.TransportChoice;
import org.jmca.runtime.route.TransportLeases;
import org.jmca.spi.Peer;
import org.jmca.spi.btl.BtlComponent;
import org.jmca.spi.btl.BtlModule;
import org.jspecify.annotations.Nullable;

/** Moves routes to other transports. New connections are made first, so the pause is short. */
public final class BtlSwap implements JobSwap {
  /** The rule of the btl framework. */
  public record Rule(
      Components<BtlComponent> btls,
      Query<BtlComponent, BtlModule> query,
      Peers peers,
      PmlSlot pml,
      GuestCards guests,
      TransportLeases leases,
      Quiescence quiescence)
      implements JobSwapRule {
    @Override
    public Framework<?> framework() {
      return BtlComponent.FRAMEWORK;
    }

    @Override
    public JobSwap begin(JobChange change) {
      return new BtlSwap(this, change);
    }
  }

  /** Each rank's card, as it will be. */
  private record Cards(Map<Integer, Card> byRank) {}

  private static final Topic<Nothing, Boolean> HAS_NEW_MODULE =
      JobSwap.step("survey", Boolean.class);
  private static final Topic<Boolean, Card> OPEN = new Topic<>("open", Boolean.class, Card.class);
  private static final Topic<Cards, Nothing> CONNECT =
      new Topic<>("connect", Cards.class, Nothing.class);

  private final Change change;
  private final Rule rule;
  private final Duration limit;
  private final ProgressEngine progress;
  private final Router router;
  private final Components<BtlComponent> btls;
  private final Quiescence quiescence;
  private final @Nullable MissingComponent missing;
  private final List<Selected<BtlModule>> before;
  private final List<Selected<BtlModule>> after = new ArrayList<>();
  private final List<Selected<BtlModule>> unused = new ArrayList<>();
  private final Map<Peer, Card> cards = new HashMap<>();
  private final Map<PeerRoute, Connection> planned = new HashMap<>();
  private @Nullable Selection<BtlModule> added;

  private BtlSwap(Rule rule, JobChange change) {
    this.rule = rule;
    this.change = change.local();
    this.limit = change.limit();
    this.missing = change.missing();
    this.btls = rule.btls();
    this.quiescence = rule.quiescence();
    this.router = quiescence.router();
    this.progress = quiescence.progress();
    this.before = router.transports();
  }

  @Override
  public void lead(Rounds rounds) {
    // If one container brings a new module, the other ranks make one too. So no module hears from
    // two modules of one peer, or keeps connections to those that have closed.
    boolean renews = change.isForced() && rounds.run(HAS_NEW_MODULE).containsValue(true);
    rounds.run(CONNECT, new Cards(rounds.run(OPEN, renews)));
    Quiescence.lead(rounds);
  }

  @Override
  public Handlers steps() {
    return new Handlers()
        .on(HAS_NEW_MODULE, _ -> change.roster(btls).stream().anyMatch(change::isStandby))
        .on(OPEN, this::open)
        .run(CONNECT, all -> connect(all.byRank()))
        .on(Quiescence.PAUSE, _ -> pause())
        .run(Quiescence.DRAIN, counts -> quiescence.drain(counts, limit));
  }

  @Override
  public void commit() {
    router.reroute(after, cards, planned, missing);
    rule.guests().changeIsOver(true);
    quiescence.resume();
    before.stream().filter(old -> !after.contains(old)).forEach(unused::add);
    added = null;
  }

  @Override
  public void abort() {
    rule.guests().changeIsOver(false);
    quiescence.resume();
    after.stream().filter(made -> !before.contains(made)).forEach(unused::add);
  }

  @Override
  public void finish() {
    unused.forEach(transport -> rule.leases().closeOnceUnused(transport, () -> close(transport)));
    for (Selection<?> selection : btls.selections()) {
      if (selection.equals(added) || selection.modules().isEmpty()) {
        selection.close();
      }
    }
  }

  private void close(Selected<BtlModule> transport) {
    try {
      progress.runFirst(transport.module()::stop);
    } finally {
      transport.reject(transport.instance().reason());
    }
  }

  private Card open(boolean renews) {
    change.write();
    List<Instance<BtlComponent>> roster = change.roster(btls);
    before.stream().filter(old -> roster.contains(old.instance())).forEach(after::add);
    List<Instance<BtlComponent>> newcomers =
        roster.stream()
            .filter(one -> change.isStandby(one) || (renews && change.isOurs(one.identity())))
            .toList();
    Selection<BtlModule> selection = btls.selectAll("transports", newcomers, rule.query());
    added = selection;
    change.requireSound(selection);
    if (!newcomers.isEmpty() && selection.modules().isEmpty() && after.size() < before.size()) {
      throw new ControlException("the new version offers no transport:" + selection.explain());
    }
    for (Selected<BtlModule> transport : selection.modules()) {
      after.removeIf(old -> old.instance().equals(transport.instance()));
      after.add(transport);
      progress.runFirst(transport.module()::start);
    }
    after.sort(
        Comparator.<Selected<BtlModule>>comparingInt(transport -> -transport.priority())
            .thenComparing(transport -> transport.instance().identity().name()));
    return rule.peers()
        .card(rule.peers().self())
        .with(rule.pml().protocol(), TransportChoice.addresses(after));
  }

  private Quiescence.Counts pause() {
    Quiescence.Counts sent = quiescence.pause();
    rule.guests().stopGuests(limit);
    return sent;
  }

  private void requireRoute(Peer peer, Card card) {
    if (!TransportChoice.reaches(after, peer, card)) {
      throw new ControlException(
          "%s is the last route to %s: no other transport would reach it"
              .formatted(change.component(), peer.self() ? "the rank itself" : peer));
    }
  }

  private void connect(Map<Integer, Card> published) {
    boolean losesOne = !after.containsAll(before) && !change.isForced();
    for (Map.Entry<Integer, Card> entry : published.entrySet()) {
      Peer peer = rule.peers().get(entry.getKey());
      Card card = entry.getValue();
      cards.put(peer, card);
      if (losesOne) {
        requireRoute(peer, card);
      }
    }
    for (Peer guest : rule.peers().guests().all()) {
      if (losesOne && router.dependsOn(guest)) {
        requireRoute(guest, rule.guests().fetch(guest));
      }
    }
    Map<PeerRoute, @Nullable Connection> current = new HashMap<>();
    progress.runFirst(
        () -> router.routes().forEach(route -> current.put(route, route.connection())));
    current.forEach(
        (route, now) -> {
          Card card = cards.get(route.peer());
          if (now != null
              && card != null
              && !route.isRetired()
              && TransportChoice.reaches(after, route.peer(), card)) {
            planned.put(route, router.plan(route.peer(), now, after, card));
          }
        });
    quiescence.rehearse();
  }
}
