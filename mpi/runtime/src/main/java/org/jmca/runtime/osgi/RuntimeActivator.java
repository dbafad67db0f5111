package org.jmca.runtime.osgi;

import java.util.Map;
import org.jmca.base.Scope;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.bundle.Header;
import org.osgi.framework.BundleActivator;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleEvent;
import org.osgi.framework.Constants;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.SynchronousBundleListener;

/** Offers the container's rank, and ends it when this bundle or the container stops. */
@Header(name = Constants.BUNDLE_ACTIVATOR, value = "${@class}")
public final class RuntimeActivator implements BundleActivator, SynchronousBundleListener {
  private static final Map<String, Object> COMMANDS =
      Map.of(
          "osgi.command.scope",
          "mca",
          "osgi.command.function",
          new String[] {"list", "params", "set"});

  private volatile @Nullable Scope scope;

  public RuntimeActivator() {}

  @Override
  public void start(BundleContext context) {
    Scope started = new Scope("the runtime bundle");
    scope = started;
    // Added before the rank's own listener, which would close the components under the sessions.
    context.addBundleListener(this);
    SharedRank rank = started.own(new SharedRank(context));
    started.onClose(context.registerService(SharedRank.class, rank, null)::unregister);
    started.onClose(
        context.registerService(
                ShellCommands.class, new ShellCommands(rank), FrameworkUtil.asDictionary(COMMANDS))
            ::unregister);
  }

  @Override
  public void bundleChanged(BundleEvent event) {
    if (event.getType() == BundleEvent.STOPPING
        && event.getBundle().getBundleId() == Constants.SYSTEM_BUNDLE_ID) {
      end();
    }
  }

  @Override
  public void stop(BundleContext context) {
    end();
  }

  private void end() {
    Scope started = scope;
    if (started != null) {
      started.close();
    }
  }
}
