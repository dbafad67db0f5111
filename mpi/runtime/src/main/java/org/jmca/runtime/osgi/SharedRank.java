package org.jmca.runtime.osgi;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jmca.base.Mca;
import org.jmca.base.McaException;
import org.jmca.base.Scope;
import org.jmca.base.container.Container;
import org.jmca.base.container.ForeignContainer;
import org.jmca.base.container.ParamSources;
import org.jmca.runtime.Rank;
import org.jmca.runtime.RankLease;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.ServiceReference;

/**
 * A container's one rank, which starts with the first lease and ends with the last. A launcher
 * keeps it until the container stops: it lets a process join only once, and the other ranks open
 * and close their sessions when they like.
 */
public final class SharedRank implements AutoCloseable {
  /** The service property that is true while a lease can be had. */
  public static final String READY = "ready";

  /** A system property, since it must outlast this bundle's classes. */
  private static final String JOINED = "org.jmca.joined";

  private static final long SOON_NANOS = 100_000_000;

  private static final class Running {
    final Rank rank;
    final AtomicInteger leases = new AtomicInteger();
    final AtomicBoolean failureNoted = new AtomicBoolean();

    Running(Rank rank) {
      this.rank = rank;
    }

    boolean isSound() {
      return rank.progress().failure() == null;
    }
  }

  private final ForeignContainer container;
  private final ContainerParams params;
  private final Runnable onChange;
  private final List<Consumer<Predicate<Bundle>>> onStranded = new CopyOnWriteArrayList<>();
  private final Set<Thread> inFactory = ConcurrentHashMap.newKeySet();
  private volatile @Nullable Running running;
  private volatile Runnable followConfiguration = () -> {};
  private volatile boolean starting;
  private volatile boolean closed;
  private volatile String warned = "";

  // Under this monitor, as starting and ending are. A failed one lasts as long as its leases.
  private final List<Running> open = new ArrayList<>();

  /** {@code onChange} runs, under no lock, when {@link #obstacle} may have changed. */
  SharedRank(ForeignContainer container, ContainerParams params, Runnable onChange) {
    this.container = container;
    this.params = params;
    this.onChange = onChange;
  }

  /** The one that this bundle has registered. */
  public static SharedRank find() {
    BundleContext own = FrameworkUtil.getBundle(SharedRank.class).getBundleContext();
    ServiceReference<SharedRank> service =
        own == null ? null : own.getServiceReference(SharedRank.class);
    SharedRank found = own == null || service == null ? null : own.getService(service);
    if (found == null) {
      throw new MpiError(ErrorClass.OTHER, "the bundle org.jmca.runtime is not started");
    }
    return found;
  }

  /**
   * Starts the rank if it is not running, which returns once every rank of the job has started. If
   * a component is missing, it throws before the launcher hears of it, and can be tried again.
   */
  public RankLease lease() {
    container.startPending();
    try {
      Running leased = acquire();
      followConfiguration();
      return new RankLease(leased.rank, () -> release(leased));
    } finally {
      onChange.run();
    }
  }

  /**
   * Releases leases from within a service factory, where a container does not let that service be
   * withdrawn. If it must be, that happens when the user's bundle has stopped, or in a moment.
   */
  public void releaseInFactory(Runnable releases) {
    inFactory.add(Thread.currentThread());
    try {
      releases.run();
    } finally {
      inFactory.remove(Thread.currentThread());
    }
  }

  /**
   * The listener is to end the calls of the bundles that pass a test, as nothing can serve them.
   */
  public void onStranded(Scope until, Consumer<Predicate<Bundle>> listener) {
    onStranded.add(listener);
    until.onClose(() -> onStranded.remove(listener));
  }

  /** Finalizes the rank, whoever still holds it. */
  @Override
  public void close() {
    closed = true;
    synchronized (this) {
      try (Scope ranks = new Scope("the container's ranks")) {
        open.forEach(each -> ranks.onClose(() -> end(each)));
      }
    }
  }

  /** Why no lease can be had now, or null. Those that are held wait out a missing component. */
  @Nullable String obstacle() {
    Running now = running;
    if (closed) {
      return "the bundle org.jmca.runtime has stopped";
    }
    MpiError failure = now == null ? null : now.rank.progress().failure();
    if (now != null && failure != null && now.rank.hasLauncher()) {
      return failure.detail();
    }
    try {
      if (now != null && failure == null) {
        return now.leases.get() > 0 ? null : NeededComponents.lackOf(now.rank);
      }
      return starting ? null : obstacleToNext();
    } catch (McaException unfit) {
      return unfit.getMessage();
    }
  }

  /** A user has stopped, and its leases have been released. */
  void userStopped() {
    onChange.run();
  }

  /** Null unless one runs and has not failed. */
  @Nullable Rank running() {
    Running now = running;
    return now == null || !now.isSound() ? null : now.rank;
  }

  void followConfiguration() {
    Rank rank = running();
    try {
      if (rank != null) {
        followConfiguration.run();
      }
    } catch (McaException failure) {
      if (rank == running()) {
        requireNonNull(rank).mca().context("mpi").log().warn(String.valueOf(failure.getMessage()));
      }
    }
  }

  /**
   * Some users of the rank are about to stop, and may wait for their calls to end. So components
   * that have stopped before them serve again until the scope closes; failing that, the calls fail.
   */
  void serveWhileStopping(Predicate<Bundle> users, Scope until) {
    Running now = running;
    if (now == null || now.leases.get() == 0 || !now.isSound()) {
      return;
    }
    if (isBereft(now.rank)) {
      container.recall(NeededComponents.FRAMEWORKS, until);
    } else if (now.rank.job().spansHosts()) {
      container.recall(List.of("btl"), until); // What is left may reach only this host.
    }
    if (isBereft(now.rank)) {
      onStranded.forEach(listener -> listener.accept(users));
    }
  }

  private static boolean isBereft(Rank rank) {
    try {
      return NeededComponents.lackOf(rank) != null;
    } catch (McaException closed) {
      return false;
    }
  }

  private @Nullable String obstacleToNext() {
    Mca probe;
    try {
      probe = params.probe();
    } catch (McaException badSource) {
      throw warnOnce(badSource);
    }
    try (probe) {
      return NeededComponents.lackOfNext(probe, System.getProperty(JOINED) != null);
    } catch (McaException unfit) {
      // A component may yet come, but nobody would think of a bad value.
      throw unfit.getCause() instanceof IllegalArgumentException ? warnOnce(unfit) : unfit;
    }
  }

  private McaException warnOnce(McaException mistake) {
    String text = "no session can be opened: " + mistake.getMessage();
    if (!text.equals(warned)) {
      warned = text;
      try (Container none = Container.ofClasses()) {
        none.newMca(ParamSources.none()).context("mpi").log().warn(text);
      }
    }
    return mistake;
  }

  private synchronized Running acquire() {
    String obstacle = obstacle();
    if (obstacle != null) {
      throw new MpiError(ErrorClass.OTHER, obstacle);
    }
    Running now = running;
    if (now != null && (now.isSound() || now.rank.hasLauncher())) {
      now.leases.incrementAndGet();
      return now;
    }
    starting = true;
    try {
      Running started = new Running(params.startRank(follower -> followConfiguration = follower));
      if (started.rank.hasLauncher()) {
        System.setProperty(JOINED, started.rank.job().id());
      }
      started.leases.incrementAndGet();
      started.rank.whenIdle(() -> noteFailure(started));
      open.add(started);
      running = started;
      return started;
    } finally {
      starting = false;
    }
  }

  /** Not on the rank's own thread, which the rank's end waits for. */
  private void noteFailure(Running watched) {
    if (!watched.isSound() && watched == running && !watched.failureNoted.getAndSet(true)) {
      announceSoon();
    }
  }

  private void announceSoon() {
    Thread.ofPlatform()
        .daemon()
        .name("jmca-offer")
        .start(
            () -> {
              LockSupport.parkNanos(SOON_NANOS);
              onChange.run();
            });
  }

  private void release(Running leased) {
    try {
      synchronized (this) {
        if (leased.leases.decrementAndGet() == 0 && !leased.rank.hasLauncher()) {
          end(leased);
        }
      }
    } finally {
      if (inFactory.contains(Thread.currentThread())) {
        announceSoon();
      } else {
        onChange.run();
      }
    }
  }

  private void end(Running ending) {
    if (!open.remove(ending)) {
      return;
    }
    if (running == ending) {
      running = null;
      followConfiguration = () -> {};
    }
    try {
      RankEnd.close(ending.rank, container);
    } catch (McaException failure) {
      throw new MpiError(ErrorClass.OTHER, String.valueOf(failure.getMessage()), failure);
    }
  }
}
