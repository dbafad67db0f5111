package org.jmca.base.catalog;

import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import org.jmca.base.Candidate;
import org.jmca.base.Identity;
import org.jmca.base.McaException;

/** A candidate, and the count of instances that keep it installed. */
public abstract class Entry implements Candidate {
  private final Identity identity;
  private final String origin;
  private final CompletableFuture<Void> uninstalled = new CompletableFuture<>();
  private int users;
  private boolean withdrawn;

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
  public void publish() {}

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
    users--;
    uninstallIfUnused();
  }

  /** Hides it at once, and uninstalls it after its last instance. */
  public final synchronized CompletableFuture<Void> withdraw() {
    if (!withdrawn) {
      withdrawn = true;
      uninstallIfUnused();
    }
    return uninstalled.copy();
  }

  final synchronized boolean isInUse() {
    return users > 0;
  }

  final synchronized boolean isWithdrawn() {
    return withdrawn;
  }

  private void uninstallIfUnused() {
    if (withdrawn && users == 0) {
      // The last module may close under a rank's lock, where no OSGi call may be made.
      Thread.ofPlatform().daemon().name("jmca-uninstall").start(this::uninstallAndTell);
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
