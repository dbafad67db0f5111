package org.jmca.runtime.route;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import org.jmca.base.Context;
import org.jmca.base.Log;
import org.jmca.spi.Doorbell;
import org.jmca.spi.MpiError;
import org.jmca.spi.Progress;
import org.jspecify.annotations.Nullable;

/** Finds the doorbells of the peers on this host, on the service thread, and keeps them mapped. */
public final class PeerDoorbells implements AutoCloseable {
  private final Peers peers;
  private final Executor service;
  private final Progress progress;
  private final Log log;
  private final boolean guarded;
  private final Set<PeerRoute> sought = ConcurrentHashMap.newKeySet();

  /** Closing a shared arena stops every thread of the JVM, so a job's own ranks share one. */
  private @Nullable Arena ofThisJob;

  private final Map<PeerRoute, Arena> ofGuests = new HashMap<>();

  /** It must outlive the service thread. */
  public PeerDoorbells(Peers peers, Executor service, Progress progress, Context context) {
    this.peers = peers;
    this.service = service;
    this.progress = progress;
    this.log = context.log();
    this.guarded = context.guarded();
  }

  Doorbell of(PeerRoute route) {
    if (route.peer().sameHost() && sought.add(route)) {
      service.execute(() -> find(route));
    }
    return route.bell();
  }

  /** The guest's bell falls silent until it is next asked for. */
  synchronized void release(PeerRoute route) {
    sought.remove(route);
    Arena arena = ofGuests.remove(route);
    if (arena != null) {
      arena.close();
    }
  }

  @Override
  public synchronized void close() {
    ofGuests.values().forEach(Arena::close);
    if (ofThisJob != null) {
      progress.lock();
      try {
        sought.forEach(route -> route.bell().stopWatching());
      } finally {
        progress.unlock();
      }
      ofThisJob.close();
    }
  }

  private void find(PeerRoute route) {
    try {
      String address = sought.contains(route) ? peers.card(route.peer()).bell() : "";
      if (!address.isEmpty()) {
        attach(route, address);
        progress.lock();
        try {
          route.bell().ringLocked();
        } finally {
          progress.unlock();
        }
      }
    } catch (IOException | MpiError unreachable) {
      log.debug(route.peer() + " will wake by its timer only: " + unreachable.getMessage());
    }
  }

  private synchronized void attach(PeerRoute route, String address) throws IOException {
    if (route.peer().sameJob()) {
      ofThisJob = ofThisJob == null ? Arena.ofShared() : ofThisJob;
      route.bell().attach(address, ofThisJob);
      route.bell().watch(guarded);
    } else if (sought.contains(route)) {
      route.bell().attach(address, ofGuests.computeIfAbsent(route, _ -> Arena.ofShared()));
    }
  }
}
