package org.jmca.runtime.route;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import org.jmca.base.Identity;
import org.jmca.base.Log;
import org.jmca.base.Selected;
import org.jmca.runtime.progress.ProgressEngine;
import org.jmca.runtime.route.PeerRoute.Connection;
import org.jmca.spi.Doorbell;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.Peer;
import org.jmca.spi.btl.BtlModule;
import org.jmca.spi.btl.FragmentHandler;
import org.jmca.spi.btl.Route;
import org.jmca.support.SharedFile;

/** Makes the route to a peer when it is first needed, and connects it on the service thread. */
public final class Router {
  private static final FragmentHandler UNHANDLED =
      (from, tag, _, _, _) -> {
        throw new MpiError(
            ErrorClass.INTERN, from.peer() + " sent a fragment with the unknown tag " + tag);
      };

  private final Peers peers;
  private final ProgressEngine progress;
  private final Executor service;
  private final Arena bells;
  private final Log log;
  private final FragmentHandler[] handlers = new FragmentHandler[Route.TAGS];
  private final Map<Integer, PeerRoute> routes = new ConcurrentHashMap<>();
  private final Set<PeerRoute> bellsSought = ConcurrentHashMap.newKeySet();
  private volatile List<Selected<BtlModule>> transports = List.of();

  /** {@code bells} holds the peers' doorbells, and must outlive the service thread. */
  public Router(Peers peers, ProgressEngine progress, Executor service, Arena bells, Log log) {
    this.peers = peers;
    this.progress = progress;
    this.service = service;
    this.bells = bells;
    this.log = log;
    Arrays.fill(handlers, UNHANDLED);
  }

  /** The modules that routes choose from, most exclusive first. */
  public List<Selected<BtlModule>> transports() {
    return transports;
  }

  public void useTransports(List<Selected<BtlModule>> modules) {
    transports = List.copyOf(modules);
  }

  /** The transports' addresses, for a {@link Card}. */
  public Map<String, String> addresses() {
    Map<String, String> addresses = new LinkedHashMap<>();
    for (Selected<BtlModule> transport : transports) {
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

  public PeerRoute route(int peer) {
    return routes.computeIfAbsent(peer, _ -> new PeerRoute(peers.get(peer), this, handlers));
  }

  /** The routes made so far. */
  public Collection<PeerRoute> routes() {
    return routes.values();
  }

  public Doorbell doorbell(int peer) {
    PeerRoute route = route(peer);
    if (route.peer().sameHost() && bellsSought.add(route)) {
      service.execute(() -> findBell(route));
    }
    return route.bell();
  }

  void connectSoon(PeerRoute route) {
    service.execute(() -> connect(route));
  }

  private void connect(PeerRoute route) {
    Connection connection = choose(route.peer());
    progress.lockFirst();
    try {
      route.connect(connection);
      // What waited for this route leaves now, even if the program is computing.
      progress.poll();
    } finally {
      progress.unlock();
    }
    progress.wake();
  }

  private Connection choose(Peer peer) {
    Card card = peers.card(peer);
    List<String> passedOver = new ArrayList<>();
    String failed = "";
    for (Selected<BtlModule> transport : transports) {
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
        }
      }
    }
    throw new MpiError(
        ErrorClass.OTHER,
        "no transport reaches %s from %s: %s"
            .formatted(peer, peers.self(), String.join("; ", passedOver)));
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
        new Connection(transport.module().connect(peer, address), transport, reason);
    if (!failure.isEmpty()) {
      // It names no rank, so that the job gives it once.
      log.warn(failure + "; using " + identity + " where that happens");
    }
    if (log.isInfoEnabled()) {
      log.info("%s reaches %s over %s (%s)".formatted(peers.self(), peer, identity, reason));
    }
    return connection;
  }

  private void findBell(PeerRoute route) {
    String address = peers.card(route.peer()).bell();
    try {
      if (!address.isEmpty()) {
        route.bell().attach(address, bells);
        route.bell().ring();
      }
    } catch (IOException unreachable) {
      log.debug(route.peer() + " will wake by its timer only: " + unreachable.getMessage());
    }
  }
}
