package org.jmca.itests.swap;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.locks.LockSupport;
import org.jmca.base.Components;
import org.jmca.base.Instance;
import org.jmca.base.McaException;
import org.jmca.runtime.Rank;
import org.jmca.shaded.osgi.framework.BundleReference;
import org.jmca.shaded.osgi.framework.wiring.BundleWiring;
import org.jmca.support.thread.Deadline;

/** Watches the class loaders of a rank's components. */
final class Loaders {
  private final Rank rank;
  private final Map<ClassLoader, String> seen = new WeakHashMap<>();
  private final Set<Class<?>> linked = new HashSet<>();
  private int count;

  Loaders(Rank rank) {
    this.rank = rank;
    look();
  }

  synchronized void look() {
    inUse()
        .forEach(
            (type, name) -> {
              if (type.getClassLoader() instanceof BundleReference) {
                count += seen.put(type.getClassLoader(), name) == null ? 1 : 0;
              } else {
                linked.add(type);
              }
            });
  }

  /**
   * Waits until the loaders of bundles that have gone are collected, and counts them. A linked
   * component has no loader of its own, and counts once it is out of use.
   */
  synchronized int awaitCollection() {
    look();
    Deadline deadline = Deadline.after(Duration.ofSeconds(30));
    while (!stale().isEmpty()) {
      if (deadline.hasPassed()) {
        throw new AssertionError("still reachable: " + stale());
      }
      LockSupport.parkNanos(20_000_000);
      System.gc();
    }
    Set<Class<?>> used = inUse().keySet();
    return count
        - seen.keySet().toArray().length
        + (int) linked.stream().filter(type -> !used.contains(type)).count();
  }

  private List<String> stale() {
    List<String> stale = new ArrayList<>();
    seen.forEach(
        (loader, name) -> {
          BundleWiring current = ((BundleReference) loader).getBundle().adapt(BundleWiring.class);
          if (current == null || current.getClassLoader() != loader) {
            stale.add(name);
          }
        });
    return stale;
  }

  private Map<Class<?>, String> inUse() {
    Map<Class<?>, String> loaders = new HashMap<>();
    for (Components<?> framework : rank.mca().frameworks()) {
      for (Instance<?> instance : framework.instances()) {
        try {
          loaders.put(instance.component().getClass(), instance.toString());
        } catch (McaException notOpen) {
          continue;
        }
      }
    }
    return loaders;
  }
}
