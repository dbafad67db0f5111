package org.jmca.base.lifecycle;

import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.ReentrantLock;
import org.jmca.base.ComponentState;
import org.jmca.base.ContainerListener;
import org.jmca.base.Log;
import org.jmca.base.Scope;
import org.jmca.base.catalog.Catalog;
import org.jmca.base.catalog.Entry;
import org.jspecify.annotations.Nullable;

/** Applies a container's own stop, start, update and uninstall to one rank. */
final class BundleEvents implements Catalog.Watcher {
  private final OpenMca rank;
  private final Log log;
  private final List<ContainerListener> listeners = new CopyOnWriteArrayList<>();

  private final ReentrantLock following = new ReentrantLock();

  // Null unless events are being held.
  private @Nullable Queue<Runnable> held;

  BundleEvents(OpenMca rank, Log log) {
    this.rank = rank;
    this.log = log;
  }

  void listen(Scope scope, ContainerListener listener) {
    listeners.add(listener);
    scope.onClose(() -> listeners.remove(listener));
  }

  @Override
  public void stopping(Entry entry) {
    inTurn(() -> followStop(entry));
  }

  @Override
  public void started(Entry entry) {
    inTurn(() -> followStart(entry));
  }

  void holdUntilClosed(Scope scope) {
    following.lock(); // An event that is being followed ends first.
    try {
      synchronized (this) {
        held = new ArrayDeque<>();
      }
    } finally {
      following.unlock();
    }
    scope.onClose(
        () -> {
          for (Runnable event = nextHeld(); event != null; event = nextHeld()) {
            event.run();
          }
        });
  }

  private synchronized @Nullable Runnable nextHeld() {
    Runnable event = held == null ? null : held.poll();
    held = event == null ? null : held;
    return event;
  }

  private void inTurn(Runnable event) {
    following.lock();
    try {
      synchronized (this) {
        if (held != null) {
          held.add(event);
          return;
        }
      }
      event.run();
    } finally {
      following.unlock();
    }
  }

  private void followStop(Entry entry) {
    String reason = "the container stopped its bundle " + entry.origin();
    for (OpenFramework<?> framework : rank.registeredFrameworks()) {
      for (ComponentInstance<?> instance : framework.members()) {
        if (instance.candidate() == entry && !instance.state().isFinal()) {
          // Listeners come first, since ranks have to agree on when it leaves their selections.
          for (ContainerListener listener : listeners) {
            attempt(() -> listener.stopping(instance));
          }
          if (listeners.stream().anyMatch(listener -> listener.keepsOpen(instance))) {
            continue;
          }
          attempt(() -> instance.retire(reason));
          if (listeners.stream().noneMatch(listener -> listener.letsDrain(instance))) {
            attempt(() -> framework.evict(instance, reason));
          }
        }
      }
    }
  }

  private void followStart(Entry entry) {
    if (!entry.isActive()) {
      return;
    }
    for (OpenFramework<?> framework : rank.registeredFrameworks()) {
      if (framework.allows(entry.identity())
          && !isInUse(framework, entry)
          && !isOutranked(framework, entry)
          && !framework.registerUnlessOpen(entry)) {
        for (ContainerListener listener : listeners) {
          attempt(() -> listener.started(framework, entry));
        }
      }
    }
    if (!entry.isOnDemand()) {
      for (ContainerListener listener : listeners) {
        attempt(() -> listener.wanted(entry.identity().framework()));
      }
    }
  }

  /** Of the active versions the highest is used, whichever started last. */
  private static boolean isOutranked(OpenFramework<?> framework, Entry entry) {
    return framework.members().stream()
        .filter(
            instance ->
                instance.state() == ComponentState.OPEN && !instance.candidate().isPublished())
        .map(ComponentInstance::identity)
        .anyMatch(
            open ->
                open.name().equals(entry.identity().name())
                    && open.compareVersion(entry.identity()) > 0);
  }

  /** One that is only kept open may be on its way out, so its start counts. */
  private boolean isInUse(OpenFramework<?> framework, Entry entry) {
    return framework.members().stream()
        .filter(instance -> instance.candidate() == entry)
        .filter(instance -> listeners.stream().noneMatch(listener -> listener.keepsOpen(instance)))
        .map(ComponentInstance::state)
        .anyMatch(state -> !state.isFinal() && state != ComponentState.DRAINING);
  }

  @Override
  public void shuttingDown() {
    for (ContainerListener listener : listeners) {
      attempt(listener::shuttingDown);
    }
    attempt(rank::close);
  }

  /** The container would only log what a listener throws, and skip the rest of our work. */
  private void attempt(Runnable step) {
    try {
      step.run();
    } catch (RuntimeException e) {
      log.warn("while following the container: " + Failures.describe(e));
    }
  }
}
