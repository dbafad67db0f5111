package org.jmca.runtime.osgi;

import org.jmca.base.Scope;
import org.jmca.base.shell.ShellCommands;
import org.jmca.base.shell.ShellTarget;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.bundle.Header;
import org.osgi.framework.BundleActivator;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleEvent;
import org.osgi.framework.Constants;
import org.osgi.framework.SynchronousBundleListener;

/** Offers the container's rank, and ends it when this bundle or the container stops. */
@Header(name = Constants.BUNDLE_ACTIVATOR, value = "${@class}")
public final class RuntimeActivator implements BundleActivator, SynchronousBundleListener {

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
        context.registerService(ShellTarget.class, new RankShellTarget(rank), null)::unregister);
    // The bundle mca-base has them too, but need not be started.
    started.onClose(ShellCommands.register(context)::unregister);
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
