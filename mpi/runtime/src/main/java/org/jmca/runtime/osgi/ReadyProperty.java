package org.jmca.runtime.osgi;

import java.util.Dictionary;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.jmca.base.Scope;
import org.osgi.framework.BundleContext;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.ServiceRegistration;

/** Keeps the {@link SharedRank#READY} property of the rank's service true to the facts. */
final class ReadyProperty {
  private final AtomicInteger requests = new AtomicInteger();
  private volatile Runnable publish = () -> {};
  private boolean published;

  /** Registers the service until the scope closes. */
  void register(BundleContext context, SharedRank rank, Scope scope) {
    ServiceRegistration<?> service =
        context.registerService(SharedRank.class, rank, properties(false));
    publish =
        () -> {
          boolean ready = rank.obstacle() == null;
          if (ready != published) {
            published = ready;
            service.setProperties(properties(ready));
          }
        };
    scope.onClose(service::unregister);
    scope.onClose(() -> publish = () -> {});
    update();
  }

  /**
   * The service's users run within this call, for as long as they like. So no caller waits for
   * another: the one that is publishing looks again.
   */
  void update() {
    for (int due = requests.getAndIncrement() == 0 ? 1 : 0; due > 0; ) {
      try {
        publish.run();
      } catch (IllegalStateException _) {
        // The service has just been unregistered.
      } catch (RuntimeException | Error failure) {
        requests.set(0);
        throw failure;
      }
      due = requests.addAndGet(-due);
    }
  }

  private static Dictionary<String, ?> properties(boolean ready) {
    return FrameworkUtil.asDictionary(Map.of(SharedRank.READY, ready));
  }
}
