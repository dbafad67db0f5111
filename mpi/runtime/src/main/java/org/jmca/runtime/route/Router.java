package org.jmca.runtime.route;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import org.jmca.base.Identity;
import org.jmca.base.Log;
import org.jmca.base.NotAvailableException;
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
import org.jmca.support.SharedFile;
import org.jspecify.annotations.Nullable;

/** Makes the route to a peer when it is first needed, and connects it on the service thread. */
public final class Router implements Routes {
  private static final Duration NOTICE_OF_DEATH = Duration.ofMillis(500);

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
  private final Log log;
  private final FragmentHandler[] handlers = new FragmentHandler[Route.TAGS];
  private final Map<Integer, PeerRoute> routes = new ConcurrentHashMap<>();
  private final List<PartingListener> listeners = new CopyOnWriteArrayList<>();
  private volatile List<Selected<BtlModule>> transports = List.of();
  private volatile @Nullable MissingComponent absence;

  // Under the rank's lock. Stranded routes wait for a transport that a container has stopped.
  private final List<Progress.Source> stranded = new ArrayList<>();
  private boolean paused;

  // Under this monitor.
  private boolean hasWaitedInVain;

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
    this.log = log;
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

  /** The transports' addresses, for a {@link Card}. */
  public static Map<String, String> addresses(List<Selected<BtlModule>> modules) {
    Map<String, String> addresses = new LinkedHashMap<>();
    for (Selected<BtlModule> transport : modules) {
      addresses.put(
          Card.protocol(transport.instance().identity()),
          Base64.getEncoder().encodeToString(transport.module().address()));
    }
    return addresses;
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

  /** Whether one of the modules could reach a peer that has this card. */
  public static boolean reaches(List<Selected<BtlModule>> modules, Peer peer, Card card) {
    return best(modules, peer, card) != null;
  }

  /**
   * The connection that a route would have after a swap: the one it has, if that is still the best.
   *
   * @throws MpiError if no transport connects
   */
  public synchronized Connection plan(
      Peer peer, Connection now, List<Selected<BtlModule>> modules, Card card) {
    boolean stays =
        now.transport().equals(best(modules, peer, card))
            && now.address().equals(addressOf(now.transport(), card));
    return stays ? now : choose(peer, modules, card);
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
    boolean waits = missing != null && !reaches(transports, peer, card);
    // Only this monitor's holder changes a connection; a swap may have made it meanwhile.
    Connection connection =
        waits || route.connection() != null ? route.connection() : choose(peer, transports, card);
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

  private static @Nullable Selected<BtlModule> best(
      List<Selected<BtlModule>> modules, Peer peer, Card card) {
    for (Selected<BtlModule> transport : modules) {
      byte[] address = card.address(transport.instance().identity());
      if (address != null && transport.module().reaches(peer, address)) {
        return transport;
      }
    }
    return null;
  }

  private static @Nullable String addressOf(Selected<BtlModule> transport, Card card) {
    return card.transports().get(Card.protocol(transport.instance().identity()));
  }

  private Connection choose(Peer peer, List<Selected<BtlModule>> modules, Card card) {
    List<String> passedOver = new ArrayList<>();
    String failed = "";
    for (Selected<BtlModule> transport : modules) {
      Identity identity = transport.instance().identity();
      byte[] address = card.address(identity);
      if (address == null) {
        passedOver.add("the peer has no " + Card.protocol(identity));
      } else if (!transport.module().reaches(peer, address)) {
        passedOver.add(identity + " does not reach it");
      } else {
        try {
          return connected(peer, transport, address, passedOver, failed);
        } catch (IOException failure) {
          passedOver.add(identity + " failed: " + failure.getMessage());
          failed = identity + " cannot connect some ranks: " + SharedFile.reason(failure);
          // The peer may just have died. Its report should then come without our warning.
          if ((lost.areSurvived() || failure instanceof NoSuchFileException) && diesSoon(peer)) {
            break;
          }
        } catch (NotAvailableException told) {
          passedOver.add(identity + " failed: " + told.getMessage());
        }
      }
    }
    throw new MpiError(
        lost.areSurvived() && !failed.isEmpty() ? ErrorClass.PROC_ABORTED : ErrorClass.OTHER,
        "no transport reaches %s from %s: %s"
            .formatted(peer, peers.self(), String.join("; ", passedOver)));
  }

  /** Only one wait may be in vain. */
  private boolean diesSoon(Peer peer) {
    boolean dies = lost.await(peer.index(), hasWaitedInVain ? Duration.ZERO : NOTICE_OF_DEATH);
    hasWaitedInVain |= !dies;
    return dies;
  }

  private Connection connected(
      Peer peer,
      Selected<BtlModule> transport,
      byte[] address,
      List<String> passedOver,
      String failure)
      throws IOException {
    Identity identity = transport.instance().identity();
    String reason =
        "exclusivity "
            + transport.priority()
            + (passedOver.isEmpty() ? "" : "; " + String.join("; ", passedOver));
    Connection connection =
        new Connection(
            transport.module().connect(peer, address),
            transport,
            Base64.getEncoder().encodeToString(address),
            reason);
    // The peers of a job that has failed may be gone, which is no news.
    if (!failure.isEmpty() && progress.failure() == null) {
      // It names no rank, so that the job gives it once.
      log.warn(failure + "; using " + identity + " where that happens");
    }
    if (log.isInfoEnabled()) {
      log.info("%s reaches %s over %s (%s)".formatted(peers.self(), peer, identity, reason));
    }
    return connection;
  }
}
