package org.jmca.runtime.osgi;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jmca.base.Scope;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleEvent;
import org.osgi.framework.Constants;
import org.osgi.framework.hooks.bundle.EventHook;
import org.osgi.framework.wiring.BundleWire;
import org.osgi.framework.wiring.BundleWiring;

/**
 * Sees the rank's users through their stop. It is a hook since those hear of an event before any
 * listener does, such as the one by which Declarative Services deactivates components.
 */
final class StoppingUsers implements EventHook {
  /** An application is wired to a facade, and that to the runtime. */
  private static final int WIRES_TO_RUNTIME = 2;

  private final Bundle runtime;
  private final SharedRank rank;
  private final Runnable endRuntime;
  private final Map<Long, Scope> stopping = new ConcurrentHashMap<>();

  StoppingUsers(Bundle runtime, SharedRank rank, Runnable endRuntime) {
    this.runtime = runtime;
    this.rank = rank;
    this.endRuntime = endRuntime;
  }

  @Override
  public void event(BundleEvent event, Collection<BundleContext> listeners) {
    Bundle bundle = event.getBundle();
    boolean system = bundle.getBundleId() == Constants.SYSTEM_BUNDLE_ID;
    if (event.getType() != BundleEvent.STOPPING) {
      Scope stop = stopping.remove(bundle.getBundleId());
      if (stop != null) {
        stop.close();
        rank.userStopped();
      }
    } else if (system || bundle.equals(runtime)) {
      rank.serveWhileStopping(_ -> true, new Scope("the runtime's stop"));
      if (system) {
        endRuntime.run();
      }
    } else if (usesRuntime(bundle, WIRES_TO_RUNTIME)) {
      Scope stop = new Scope("the stop of " + bundle);
      stopping.put(bundle.getBundleId(), stop);
      rank.serveWhileStopping(bundle::equals, stop);
    }
  }

  private boolean usesRuntime(Bundle user, int wires) {
    BundleWiring wiring = wires == 0 ? null : user.adapt(BundleWiring.class);
    List<BundleWire> required = wiring == null ? null : wiring.getRequiredWires(null);
    return required != null
        && required.stream()
            .map(wire -> wire.getProvider().getBundle())
            .distinct()
            .anyMatch(provider -> provider.equals(runtime) || usesRuntime(provider, wires - 1));
  }
}
