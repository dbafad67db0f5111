package org.jmca.base.lifecycle;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jmca.base.ComponentState;
import org.jmca.base.ContainerListener;
import org.jmca.base.Log;
import org.jmca.base.Scope;
import org.jmca.base.catalog.Catalog;
import org.jmca.base.catalog.Entry;

/** Applies a container's own stop, start, update and uninstall to one rank. */
final class BundleEvents implements Catalog.Watcher {
  private final OpenMca rank;
  private final Log log;
  private final List<ContainerListener> listeners = new CopyOnWriteArrayList<>();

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
    String reason = "the container stopped its bundle " + entry.origin();
    for (OpenFramework<?> framework : rank.registeredFrameworks()) {
      for (ComponentInstance<?> instance : framework.members()) {
        if (instance.candidate() == entry && !instance.state().isFinal()) {
          // Listeners come first, since ranks have to agree on when it leaves their selections.
          for (ContainerListener listener : listeners) {
            attempt(() -> listener.stopping(instance));
          }
          attempt(() -> instance.retire(reason));
          if (listeners.stream().noneMatch(listener -> listener.letsDrain(instance))) {
            attempt(() -> framework.evict(instance, reason));
          }
        }
      }
    }
  }

  @Override
  public void started(Entry entry) {
    for (OpenFramework<?> framework : rank.registeredFrameworks()) {
      if (framework.allows(entry.identity())
          && !isInUse(framework, entry)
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

  private static boolean isInUse(OpenFramework<?> framework, Entry entry) {
    return framework.members().stream()
        .filter(instance -> instance.candidate() == entry)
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
