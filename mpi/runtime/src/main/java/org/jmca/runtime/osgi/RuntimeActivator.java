package org.jmca.runtime.osgi;

import org.jmca.base.Scope;
import org.jmca.base.admin.ContainerConfiguration;
import org.jmca.base.container.ForeignContainer;
import org.jmca.base.shell.ShellCommands;
import org.jmca.base.shell.ShellTarget;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.bundle.Header;
import org.osgi.framework.BundleActivator;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Constants;
import org.osgi.framework.hooks.bundle.EventHook;

/** Offers the container's rank, and ends it when this bundle or the container stops. */
@Header(name = Constants.BUNDLE_ACTIVATOR, value = "${@class}")
public final class RuntimeActivator implements BundleActivator {

  private volatile @Nullable Scope scope;

  public RuntimeActivator() {}

  @Override
  public void start(BundleContext context) {
    Scope started = new Scope("the runtime bundle");
    scope = started;
    try {
      offerRank(context, started);
    } catch (RuntimeException | Error failure) {
      try (started) {
        throw failure;
      }
    }
  }

  @Override
  public void stop(BundleContext context) {
    end();
  }

  private void offerRank(BundleContext context, Scope started) {
    ForeignContainer container = started.own(ForeignContainer.of(context));
    ContainerConfiguration configuration = started.own(new ContainerConfiguration(context));
    ContainerParams params = new ContainerParams(container, configuration);
    ReadyProperty ready = new ReadyProperty();
    SharedRank rank = started.own(new SharedRank(container, params, ready::update));
    Runnable follow =
        () -> {
          rank.followConfiguration();
          ready.update();
        };
    container.onChange(follow);
    configuration.onChange(follow);
    started.onClose(
        context.registerService(
                EventHook.class, new StoppingUsers(context.getBundle(), rank, this::end), null)
            ::unregister);
    started.onClose(
        context.registerService(ShellTarget.class, new RankShellTarget(rank, params), null)
            ::unregister);
    // The bundle mca-base has these two as well, but need not be started.
    started.onClose(ShellCommands.register(context)::unregister);
    started.onClose(ContainerConfiguration.describe(context)::unregister);
    ready.register(context, rank, started);
  }

  private void end() {
    Scope started = scope;
    if (started != null) {
      started.close();
    }
  }
}
