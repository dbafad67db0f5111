package org.jmca.runtime.route;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.LockSupport;
import org.jmca.base.Log;
import org.jmca.base.Selected;
import org.jmca.runtime.progress.MissingComponent;
import org.jmca.runtime.progress.ProgressEngine;
import org.jmca.runtime.route.PeerRoute.Connection;
import org.jmca.spi.Doorbell;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.PartingListener;
import org.jmca.spi.Peer;
import org.jmca.spi.PeerId;
import org.jmca.spi.Progress;
import org.jmca.spi.btl.BtlModule;
import org.jmca.spi.btl.FragmentHandler;
import org.jmca.spi.btl.Route;
import org.jmca.spi.btl.Routes;
import org.jmca.support.thread.Deadline;
import org.jspecify.annotations.Nullable;

/** Makes the route to a peer when it is first needed, and connects it on the service thread. */
public final class Router implements Routes {
  private static final long REST_NANOS = 50_000;

  private static final FragmentHandler UNHANDLED =
      (from, tag, _, _, _) -> {
        throw new MpiError(
            ErrorClass.INTERN, from.peer() + " sent a fragment with the unknown tag " + tag);
      };

  private final Peers peers;
  private final LostPeers lost;
  private final ProgressEngine progress;
  private final Executor service;
  private final PeerDoorbells bells;
  private final TransportChoice choice;
  private final FragmentHandler[] handlers = new FragmentHandler[Route.TAGS];
  private final Map<Integer, PeerRoute> routes = new ConcurrentHashMap<>();
  private final List<PartingListener> listeners = new CopyOnWriteArrayList<>();
  private volatile List<Selected<BtlModule>> transports = List.of();
  private volatile @Nullable MissingComponent absence;

  // Under the rank's lock. Stranded routes wait for a transport that a container has stopped.
  private final List<Progress.Source> stranded = new ArrayList<>();
  private boolean paused;

  public Router(
      Peers peers,
      LostPeers lost,
      ProgressEngine progress,
      Executor service,
      PeerDoorbells bells,
      Log log) {
    this.peers = peers;
    this.progress = progress;
    this.service = service;
    this.bells = bells;
    this.choice = new TransportChoice(peers, lost, progress, log);
    this.lost = lost;
    Arrays.fill(handlers, UNHANDLED);
  }

  public LostPeers lost() {
    return lost;
  }

  /** Under the lock: nothing more passes to or from a peer that has died. */
  public void cutOff(int peer) {
    PeerRoute route = route(peer);
    route.cutOff();
    service.execute(() -> releaseTransports(route.peer()));
  }

  /** The monitor keeps out a connect to the same peer. */
  private synchronized void releaseTransports(Peer dead) {
    progress.runFirst(
        () -> {
          if (progress.failure() == null) {
            transports.forEach(transport -> transport.module().release(dead));
          }
        });
  }

  /** The modules that routes choose from, most exclusive first. */
  public List<Selected<BtlModule>> transports() {
    return transports;
  }

  public void useTransports(List<Selected<BtlModule>> modules) {
    transports = List.copyOf(modules);
  }

  /**
   * Under the lock: gives the tags from {@code first} up to, but without, {@code end} a handler.
   */
  public void handle(int first, int end, FragmentHandler handler) {
    Arrays.fill(handlers, first, end, handler);
  }

  @Override
  public PeerRoute route(PeerId peer) {
    return route(peers.indexOf(peer));
  }

  @Override
  public PeerRoute route(int peer) {
    return routes.computeIfAbsent(peer, _ -> new PeerRoute(peers.get(peer), this, handlers));
  }

  /** False for a peer that is lost or has left, and for a guest that no communicator has. */
  public boolean dependsOn(Peer peer) {
    if (lost.contains(peer.index())) {
      return false;
    }
    return peer.sameJob()
        ? !peers.hasLeft(peer.index())
        : peers.guests().isHeld(peer) && !route(peer.index()).isRetired();
  }

  public boolean hasRoute(int peer) {
    return routes.containsKey(peer);
  }

  /** Whether the route to a peer has carried anything, or may be about to, since they parted. */
  public boolean isInUse(Peer peer) {
    PeerRoute route = routes.get(peer.index());
    progress.lockFirst();
    try {
      return route != null && route.isInUse();
    } finally {
      progress.unlock();
    }
  }

  public AutoCloseable onParting(PartingListener listener) {
    listeners.add(listener);
    return () -> listeners.remove(listener);
  }

  /** Frees what the transports and the pml keep for a guest. See {@link BtlModule#release}. */
  public synchronized void release(Peer guest) {
    PeerRoute route = routes.get(guest.index());
    if (route != null) {
      progress.callFirst(
          () -> {
            transports.forEach(transport -> transport.module().release(guest));
            route.reset();
            listeners.forEach(listener -> listener.parted(guest.index()));
            return route;
          });
      bells.release(route);
    }
    peers.dropCard(guest);
  }

  /** Drops the last of a guest that has been forgotten. */
  public synchronized void forget(Peer guest) {
    release(guest);
    progress.callFirst(
        () -> {
          listeners.forEach(listener -> listener.forgotten(guest.index()));
          routes.remove(guest.index());
          return guest;
        });
    peers.forget(guest);
  }

  /**
   * Stops a route while the two part, or its peer's job changes transports. Returns the fragments
   * sent so far.
   */
  public synchronized long suspend(PeerRoute route) {
    return progress.callFirst(
        () -> {
          route.suspend(1);
          return route.sent();
        });
  }

  /**
   * Waits, without the lock, until so many fragments have come on a route or its peer is lost.
   * Returns false if the time runs out first.
   */
  public boolean awaitReceived(PeerRoute route, long fragments, Deadline deadline) {
    while (!hasReceived(route, fragments)) {
      progress.checkAlive();
      if (deadline.hasPassed()) {
        return false;
      }
      LockSupport.parkNanos(REST_NANOS);
    }
    return true;
  }

  private boolean hasReceived(PeerRoute route, long fragments) {
    progress.lockFirst();
    try {
      progress.drain();
      return route.received() >= fragments || lost.contains(route.peer().index());
    } finally {
      progress.unlock();
    }
  }

  /** Ends one suspension. With a card that differs, the route chooses its transport anew. */
  public synchronized void resume(PeerRoute route, @Nullable Card card) {
    boolean changed = card != null && !card.equals(peers.update(route.peer(), card));
    progress.lockFirst();
    try {
      route.connect(changed ? null : route.connection());
      route.suspend(-1);
      progress.poll();
    } finally {
      progress.unlock();
    }
    progress.wake();
  }

  /** The routes made so far. */
  public Collection<PeerRoute> routes() {
    return routes.values();
  }

  public Doorbell doorbell(int peer) {
    return bells.of(route(peer));
  }

  void connectSoon(PeerRoute route) {
    service.execute(() -> connect(route));
  }

  /** Under the lock: while paused, no route takes a fragment, whenever it was made. */
  public void pause(boolean pause) {
    paused = pause;
    routes.values().forEach(route -> route.pause(pause));
  }

  /**
   * The connection that a route would have after a swap: the one it has, if that is still the best.
   *
   * @throws MpiError if no transport connects
   */
  public synchronized Connection plan(
      Peer peer, Connection now, List<Selected<BtlModule>> modules, Card card) {
    return TransportChoice.isBest(now, modules, peer, card)
        ? now
        : choice.choose(peer, modules, card);
  }

  /**
   * Changes the transports and the peers' cards, while the routes are paused and drained.
   *
   * @param planned the connections of some routes; the others choose anew at their next send
   * @param missing what a route that no transport reaches may wait for
   */
  public synchronized void reroute(
      List<Selected<BtlModule>> modules,
      Map<Peer, Card> cards,
      Map<PeerRoute, Connection> planned,
      @Nullable MissingComponent missing) {
    useTransports(modules);
    for (Map.Entry<Peer, Card> card : cards.entrySet()) {
      peers.update(card.getKey(), card.getValue());
    }
    absence = missing;
    progress.lockFirst();
    try {
      for (Progress.Source watchdog : stranded) {
        progress.deactivate(watchdog);
      }
      stranded.clear();
      for (PeerRoute route : routes.values()) {
        route.connect(planned.get(route));
      }
    } finally {
      progress.unlock();
    }
  }

  private void connect(PeerRoute route) {
    if (hasParted(route) || route.isRetired()) {
      return;
    }
    try {
      // Outside the monitor, as the launcher may be waiting for a swap.
      var _ = peers.card(route.peer());
      connectToKnown(route);
    } catch (MpiError unreachable) {
      if (lost.areSurvived() && unreachable.errorClass() == ErrorClass.PROC_ABORTED) {
        lost.suspect(route.peer().index(), unreachable);
      } else if (dependsOn(route.peer())) {
        // What is still owed to a job that has disconnected and ended is only bookkeeping.
        throw unreachable;
      }
    }
    progress.wake();
  }

  /** Whatever asked for a connection to this guest has gone since. */
  private boolean hasParted(PeerRoute route) {
    return !route.peer().sameJob() && !isInUse(route.peer());
  }

  private synchronized void connectToKnown(PeerRoute route) {
    if (route.isInDoubt() || hasParted(route)) {
      return; // Only this monitor's holder suspends a route, and resuming it asks again.
    }
    Peer peer = route.peer();
    Card card = peers.card(peer);
    MissingComponent missing = absence;
    boolean waits = missing != null && !TransportChoice.reaches(transports, peer, card);
    // Only this monitor's holder changes a connection; a swap may have made it meanwhile.
    Connection connection =
        waits || route.connection() != null
            ? route.connection()
            : choice.choose(peer, transports, card);
    progress.lockFirst();
    try {
      if (waits) {
        stranded.add(requireNonNull(missing).watch(progress, "a message to " + peer, () -> true));
        return;
      }
      route.pause(paused);
      route.connect(connection);
      // What waited for this route leaves now, even if the program is computing.
      progress.poll();
    } finally {
      progress.unlock();
    }
  }
}
