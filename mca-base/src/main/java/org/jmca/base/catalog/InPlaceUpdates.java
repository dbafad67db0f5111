package org.jmca.base.catalog;

import java.io.ByteArrayInputStream;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jmca.base.Identity;
import org.jmca.base.McaException;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.framework.Constants;
import org.osgi.framework.ServiceRegistration;
import org.osgi.framework.hooks.bundle.CollisionHook;
import org.osgi.framework.startlevel.BundleStartLevel;
import org.osgi.framework.wiring.BundleRevision;

/**
 * Moves a jar that was swapped in into the bundle that it replaced, its <i>home</i>. The swap
 * itself needs a private copy beside the old code. But only the home has the location by which its
 * installer knows it, and is what a container starts next time.
 *
 * <p>Once the old code has drained, the home is updated. The hosts follow that like any update, and
 * the copy is uninstalled. Until then, the copy stops and starts with its home.
 */
final class InPlaceUpdates {
  private static final String COPY = "jmca-copy:";
  private static final Duration DRAINING = Duration.ofSeconds(2);
  private static final Duration MOVING = Duration.ofSeconds(20);

  private static final class Move {
    final BundleEntry copy;
    final @Nullable BundleEntry home;
    final byte[] jar;
    final CompletableFuture<Void> done = new CompletableFuture<>();
    final CompletableFuture<Void> homeRestarted = new CompletableFuture<>();
    volatile boolean homeStopped;
    volatile boolean outlastsCommand;
    volatile boolean opensHome;

    Move(BundleEntry copy, @Nullable BundleEntry home, byte[] jar) {
      this.copy = copy;
      this.home = home;
      this.jar = jar;
    }
  }

  private final ForeignCatalog catalog;
  private final BundleContext context;
  private final Map<String, Move> moves = new ConcurrentHashMap<>();
  private final Map<Entry, CompletableFuture<Void>> removals = new ConcurrentHashMap<>();
  private final Set<Thread> installers = ConcurrentHashMap.newKeySet();
  private final Queue<String> failures = new ConcurrentLinkedQueue<>();
  // Its thread ends when it has no work.
  private final Executor mover =
      new ThreadPoolExecutor(
          0,
          1,
          0,
          TimeUnit.SECONDS,
          new LinkedBlockingQueue<>(),
          Thread.ofPlatform().daemon().name("jmca-update").factory());
  private @Nullable ServiceRegistration<?> collisionHook;
  private volatile @Nullable Thread moving;
  private volatile @Nullable Move underWay;

  InPlaceUpdates(ForeignCatalog catalog) {
    this.catalog = catalog;
    this.context = catalog.context();
  }

  static boolean isCopy(Bundle bundle) {
    return bundle.getLocation().startsWith(COPY);
  }

  /** The id is new at each start of the container. */
  String copyPrefix() {
    return COPY + context.getProperty(Constants.FRAMEWORK_UUID) + ":";
  }

  /** From now on, a copy may have the name and version of any bundle. */
  synchronized void allowEqualVersions() {
    CollisionHook hook =
        (_, _, others) ->
            others.removeIf(other -> isCopy(other) || installers.contains(Thread.currentThread()));
    collisionHook =
        collisionHook != null
            ? collisionHook
            : context.registerService(CollisionHook.class, hook, null);
  }

  Entry installingCopy(Supplier<Entry> installation) {
    installers.add(Thread.currentThread());
    try {
      return installation.get();
    } finally {
      installers.remove(Thread.currentThread());
    }
  }

  /** The first of the replaced ones is the one that ran. */
  void replace(List<BundleEntry> replaced, @Nullable BundleEntry copy) {
    BundleEntry home = null;
    for (BundleEntry old : replaced) {
      Bundle bundle = old.bundle();
      Move outdone = moves.remove(old.identity().toString());
      if (outdone != null) {
        outdone.done.complete(null);
      }
      if (copy == null || bundle == null || isCopy(bundle)) {
        remove(old);
      } else if (home == null) {
        home = old;
      }
    }
    Bundle bundle = copy == null ? null : copy.bundle();
    if (copy != null && bundle != null) {
      Move move = new Move(copy, home, BundleJar.of(bundle));
      moves.put(copy.identity().toString(), move);
      mover.execute(
          () -> attempt(bundle::start)); // so that the next start finishes it after a crash
      schedule(move);
    }
  }

  /** Which entry the hosts should open, if any. */
  @Nullable BundleEntry started(BundleEntry entry) {
    Move move = moveTo(entry.bundleId());
    Move own = underWay;
    // An installer that polls may start the updated home before the container gets to it.
    if (own != null && (Thread.currentThread() == moving || (move == own && entry != own.home))) {
      own.homeRestarted.complete(null);
      return own.opensHome ? entry : null;
    }
    if (move == null) {
      return entry;
    }
    var _ = move.copy.markStarted();
    try {
      catalog.started(move.copy);
    } finally {
      move.homeStopped = false;
      schedule(move);
    }
    return null;
  }

  /**
   * The copy that stops with it, if any. Its owner may be about to update it, so the move waits.
   */
  @Nullable BundleEntry stopping(BundleEntry entry) {
    Move move = moveTo(entry.bundleId());
    if (move == null) {
      return null;
    }
    move.homeStopped = true;
    return move.copy;
  }

  /** What its owner has put in a bundle is newer than a copy that was waiting for it. */
  void changedByOwner(Bundle bundle) {
    Move move = moveTo(bundle.getBundleId());
    if (move != null && moves.values().remove(move)) {
      remove(move.copy);
      move.done.complete(null);
    }
  }

  void await() {
    for (Move move : List.copyOf(moves.values())) {
      if (!move.homeStopped) {
        await(move.home, move.done);
      }
      move.outlastsCommand = true;
    }
    Map.copyOf(removals).forEach(this::await);
    String failure = failures.poll();
    if (failure != null) {
      throw new McaException(failure);
    }
  }

  /** After a crash, the container's cache may hold copies. The committed ones move in now. */
  void finishLeftovers() {
    for (Bundle copy : context.getBundles()) {
      if (isCopy(copy) && !copy.getLocation().startsWith(copyPrefix())) {
        attempt(() -> finish(copy));
      }
    }
  }

  /** Every host has closed, so nothing has to drain any more. */
  void close() {
    for (Move move : moves.values()) {
      move.homeStopped = false;
      schedule(move);
    }
    try {
      await();
    } finally {
      synchronized (this) {
        if (collisionHook != null) {
          attempt(collisionHook::unregister);
        }
      }
    }
  }

  private void finish(Bundle copy) throws BundleException {
    var from = new BundleEntry.Provenance(copy.getLocation().split("/", 2)[1], false, true);
    List<BundleEntry> entries = BundleEntry.allOf(catalog, copy.adapt(BundleRevision.class), from);
    boolean committed = copy.adapt(BundleStartLevel.class).isPersistentlyStarted();
    if (committed && entries.size() == 1) {
      allowEqualVersions();
      var _ = moveIn(new Move(entries.getFirst(), null, BundleJar.of(copy)), false);
    }
    copy.uninstall();
  }

  private void schedule(Move move) {
    if (move.home == null) {
      mover.execute(() -> run(move));
    } else {
      move.home.whenUnused(() -> mover.execute(() -> run(move)));
    }
  }

  private void run(Move move) {
    String component = move.copy.identity().toString();
    if (moves.get(component) != move || move.homeStopped) {
      return;
    }
    moving = Thread.currentThread();
    move.opensHome = move.copy.isOpen();
    underWay = move;
    attempt(
        () -> {
          Bundle home = moveIn(move, move.opensHome);
          if (home.getState() == Bundle.ACTIVE) {
            var _ = endsWithin(DRAINING, move.homeRestarted);
          }
          catalog.entriesOf(home).forEach(entry -> entry.inheritHistory(move.copy));
          remove(move.copy);
        },
        move.outlastsCommand
            ? failure ->
                System.getLogger("org.jmca")
                    .log(
                        System.Logger.Level.WARNING,
                        component + " stays in a bundle of its own, as " + failure)
            : failures::add);
    moves.remove(component, move);
    underWay = null;
    moving = null;
    move.done.complete(null);
  }

  /** Other versions are stopped, or the highest would run after the next start. */
  private Bundle moveIn(Move move, boolean starts) throws BundleException {
    Identity identity = move.copy.identity();
    List<Bundle> versions =
        catalog.tracked().stream()
            .filter(entry -> entry.identity().toString().equals(identity.toString()))
            .sorted(
                Comparator.<BundleEntry, Boolean>comparing(
                        entry -> entry.identity().compareVersion(identity) != 0)
                    .thenComparing(entry -> entry != move.home)
                    .thenComparing(catalog::compareFound))
            .flatMap(entry -> Stream.ofNullable(entry.bundle()))
            .filter(bundle -> !isCopy(bundle))
            .toList();
    if (versions.isEmpty()) {
      Bundle home =
          context.installBundle("jmca:" + move.copy.origin(), new ByteArrayInputStream(move.jar));
      catalog.lowerToActiveLevel(home);
      home.start();
      return home;
    }
    boolean wasStarted = false;
    for (Bundle other : versions.subList(1, versions.size())) {
      wasStarted |= other.adapt(BundleStartLevel.class).isPersistentlyStarted();
      other.stop();
    }
    Bundle home = versions.getFirst();
    home.update(new ByteArrayInputStream(move.jar));
    if (starts || wasStarted) {
      home.start();
    }
    return home;
  }

  private void remove(Entry entry) {
    CompletableFuture<Void> gone = entry.withdraw();
    removals.put(entry, gone);
    var _ =
        gone.whenComplete(
            (_, failure) -> {
              if (failure != null) {
                failures.add(String.valueOf(failure.getMessage()));
              }
              removals.remove(entry);
            });
  }

  /** Null for what a move does itself. */
  private @Nullable Move moveTo(long bundleId) {
    for (Move move : Thread.currentThread() == moving ? List.<Move>of() : moves.values()) {
      if (move.home != null && move.home.bundleId() == bundleId) {
        return move;
      }
    }
    return null;
  }

  /** A collective drains within moments, but a window may stay open for hours. */
  private void await(@Nullable Entry draining, CompletableFuture<Void> done) {
    if (!endsWithin(DRAINING, done)
        && (draining == null || !draining.isInUse())
        && !endsWithin(MOVING, done)) {
      failures.add("the container has yet to take the change");
    }
  }

  private static boolean endsWithin(Duration limit, CompletableFuture<Void> work) {
    try {
      work.get(limit.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    } catch (ExecutionException | TimeoutException _) {
      // A failure is among the failures.
    }
    return work.isDone();
  }

  private interface Command {
    void run() throws BundleException;
  }

  private void attempt(Command command) {
    attempt(command, failures::add);
  }

  private static void attempt(Command command, Consumer<String> onFailure) {
    try {
      command.run();
    } catch (BundleException | IllegalStateException | McaException refused) {
      onFailure.accept("the container has refused the change: " + refused.getMessage());
    }
  }
}
