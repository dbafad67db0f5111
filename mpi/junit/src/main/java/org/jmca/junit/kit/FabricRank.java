package org.jmca.junit.kit;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.jmca.spi.Doorbell;
import org.jmca.spi.MpiError;
import org.jmca.spi.Peer;
import org.jmca.spi.PeerId;
import org.jmca.spi.Progress;
import org.jmca.spi.RankView;
import org.jmca.spi.btl.FragmentHandler;
import org.jmca.spi.btl.Route;
import org.jmca.spi.btl.Routes;
import org.jspecify.annotations.Nullable;

/** One rank of a {@link SimulatedFabric}, as a component sees it. */
public final class FabricRank implements Progress, Routes {
  private static final int MOST_PER_TURN = 3;

  private final SimulatedFabric fabric;
  private final int index;
  private final Path jobFolder;
  private final List<FabricRoute> routes = new ArrayList<>();
  private final List<Source> sources = new CopyOnWriteArrayList<>();
  private FragmentHandler handler =
      (_, _, _, _, _) -> {
        throw new AssertionError("a fragment has come before any could be taken");
      };
  private final Queue<Runnable> deferred = new ArrayDeque<>();
  private boolean held;

  FabricRank(SimulatedFabric fabric, int index, int size, Path jobFolder) {
    this.fabric = fabric;
    this.index = index;
    this.jobFolder = jobFolder;
    PeerId own = new PeerId("simulated", index);
    for (int other = 0; other < size; other++) {
      routes.add(
          new FabricRoute(
              fabric,
              index,
              new Peer(other, new PeerId(own.job(), other), own, true, () -> "localhost")));
    }
  }

  public RankView view() {
    return PartOf.as(RankView.class, new View());
  }

  /** Has the handler take every fragment from now on. */
  public void deliverTo(FragmentHandler newHandler) {
    handler = newHandler;
  }

  public boolean hasSources() {
    return !sources.isEmpty();
  }

  public <T extends @Nullable Object> T locked(Supplier<T> call) {
    lock();
    try {
      return call.get();
    } finally {
      unlock();
    }
  }

  public void runLocked(Runnable call) {
    lock();
    try {
      call.run();
    } finally {
      unlock();
    }
  }

  @Override
  public FabricRoute route(int peerIndex) {
    return routes.get(peerIndex);
  }

  @Override
  public Route route(PeerId peer) {
    return route(peer.rank());
  }

  @Override
  public void lock() {
    assertFalse(held, "the rank's lock is not reentrant");
    held = true;
  }

  @Override
  public void unlock() {
    requireLock("unlock");
    held = false;
  }

  @Override
  public void await(Condition condition) {
    unlock();
    try {
      fabric.runUntil("a wait within the module", () -> locked(condition::isMet));
    } finally {
      lock();
    }
  }

  @Override
  public boolean test(Condition condition) {
    unlock();
    try {
      var _ = fabric.step();
    } finally {
      lock();
    }
    return condition.isMet();
  }

  @Override
  public void activate(Source source) {
    requireLock("activate");
    assertFalse(sources.contains(source), "a source that is being polled was activated again");
    sources.add(source);
  }

  @Override
  public void deactivate(Source source) {
    requireLock("deactivate");
    sources.remove(source);
  }

  @Override
  public void defer(Runnable userCode) {
    requireLock("defer");
    deferred.add(userCode);
  }

  @Override
  public void wake() {}

  @Override
  public void fail(MpiError cause) {
    throw new AssertionError("rank " + index + " has failed: " + cause.getMessage(), cause);
  }

  void requireLock(String call) {
    assertTrue(held, () -> call + " was called without the rank's lock");
  }

  int takeTurn(Random random) {
    if (!held && !deferred.isEmpty()) {
      deferred.remove().run();
      return 1;
    }
    return held
        ? 0
        : locked(
            () -> {
              int events = 0;
              for (Source source : sources) {
                events += source.poll();
              }
              for (FabricRoute route : routes) {
                events += route.deliverSome(random.nextInt(MOST_PER_TURN), handler);
              }
              return events;
            });
  }

  /** What components use of a {@link RankView}. */
  final class View {
    Peer self() {
      return peer(index);
    }

    int worldSize() {
      return routes.size();
    }

    int localSize() {
      return routes.size();
    }

    Path jobFolder() {
      return jobFolder;
    }

    Progress progress() {
      return FabricRank.this;
    }

    Peer peer(int other) {
      return route(other).peer();
    }

    Doorbell doorbell(int other) {
      return fabric.rank(other)::wake;
    }

    @Nullable ConcurrentMap<String, Object> sharedWithThreads() {
      return null;
    }

    void abort(MpiError mistake) {
      fail(mistake);
    }
  }
}
