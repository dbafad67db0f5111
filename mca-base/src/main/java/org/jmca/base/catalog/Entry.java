package org.jmca.base.catalog;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jmca.base.Candidate;
import org.jmca.base.Identity;
import org.jmca.base.McaException;
import org.jspecify.annotations.Nullable;

/** A candidate, and the count of instances that keep it installed. */
public abstract class Entry implements Candidate {
  /** A version that has been replaced. It holds no class loader. */
  interface EarlierVersion {
    /** A hidden entry of it, as {@link Catalog#install} gives. */
    Entry reinstall();
  }

  private static final int VERSIONS_KEPT = 4;

  private final Identity identity;
  private final String origin;
  private final CompletableFuture<Void> uninstalled = new CompletableFuture<>();
  private final List<Runnable> onUnused = new ArrayList<>();
  private int users;
  private final AtomicInteger openInstances = new AtomicInteger();
  private boolean withdrawn;
  private volatile boolean hidden;
  private volatile boolean published;
  private volatile List<EarlierVersion> earlier = List.of();

  Entry(Identity identity, String origin) {
    this.identity = identity;
    this.origin = origin;
  }

  /** An entry that exists to say why its file is no component. */
  static Entry broken(Identity identity, String origin, String problem) {
    return new Entry(identity, origin) {
      @Override
      public Class<?> load() {
        throw new McaException(problem);
      }
    };
  }

  @Override
  public final Identity identity() {
    return identity;
  }

  @Override
  public final String origin() {
    return origin;
  }

  /** The component's class, or an {@link McaException} that says why there is none. */
  public abstract Class<?> load();

  /** The priority that its class declares, if that class is known to be who this says it is. */
  public OptionalInt verifiedPriority() {
    return OptionalInt.empty();
  }

  /** See {@link org.jmca.base.McaComponent#onDemand}. */
  public boolean isOnDemand() {
    return false;
  }

  /** Lets ranks that open the framework from now on find it, ahead of any other of its name. */
  public final void publish() {
    published |= hidden;
    hidden = false;
  }

  /** Notes that it replaces that entry, so that {@link #reinstallPredecessor} can go back. */
  public final void succeed(Entry predecessor) {
    EarlierVersion version = predecessor.archive();
    if (version != null) {
      earlier =
          Stream.concat(Stream.of(version), predecessor.earlier.stream())
              .limit(VERSIONS_KEPT)
              .toList();
    }
  }

  /** A hidden entry of the version that this one replaced, or null if there is none. */
  public final @Nullable Entry reinstallPredecessor() {
    List<EarlierVersion> versions = earlier;
    if (versions.isEmpty()) {
      return null;
    }
    Entry predecessor = versions.getFirst().reinstall();
    predecessor.earlier = List.copyOf(versions.subList(1, versions.size()));
    return predecessor;
  }

  /** For an entry of the same code as the other. */
  final void inheritHistory(Entry other) {
    earlier = other.earlier;
  }

  /** Null if it cannot be kept. */
  @Nullable EarlierVersion archive() {
    return null;
  }

  final void hide() {
    hidden = true;
  }

  final boolean isHidden() {
    return hidden;
  }

  /** Whether it is a private copy that has been swapped in. */
  public final boolean isPublished() {
    return published;
  }

  /** Removes it from the container. */
  void uninstall() {}

  /** Counts one more instance. */
  public final synchronized void acquire() {
    if (withdrawn) {
      throw new McaException("its bundle is being uninstalled");
    }
    users++;
  }

  /** Counts one instance less. */
  public final synchronized void release() {
    if (--users == 0) {
      onUnused.forEach(Runnable::run);
      onUnused.clear();
    }
  }

  /** Hides it at once, and uninstalls it after its last instance. */
  public final synchronized CompletableFuture<Void> withdraw() {
    if (!withdrawn) {
      withdrawn = true;
      whenUnused(
          () -> Thread.ofPlatform().daemon().name("jmca-uninstall").start(this::uninstallAndTell));
    }
    return uninstalled.copy();
  }

  /** Counts the instances that take new work, which those that drain do not. */
  public final void countOpen(int change) {
    openInstances.addAndGet(change);
  }

  final boolean isOpen() {
    return openInstances.get() > 0;
  }

  final synchronized boolean isInUse() {
    return users > 0;
  }

  final synchronized boolean isWithdrawn() {
    return withdrawn;
  }

  /** The last module may close under a rank's lock, so the action only hands work to a thread. */
  final synchronized void whenUnused(Runnable action) {
    if (users == 0) {
      action.run();
    } else {
      onUnused.add(action);
    }
  }

  private void uninstallAndTell() {
    try {
      uninstall();
      uninstalled.complete(null);
    } catch (RuntimeException e) {
      uninstalled.completeExceptionally(e);
    }
  }

  @Override
  public final String toString() {
    return identity + " " + identity.version() + " from " + origin;
  }
}
