package org.jmca.base.host;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jmca.base.Framework;
import org.jmca.base.ParamInfo;
import org.jmca.base.Scope;
import org.jmca.base.admin.ContainerConfiguration;
import org.jmca.base.admin.LiveConfiguration;
import org.jmca.base.container.ForeignContainer;
import org.jmca.base.container.ParamSources;
import org.jmca.base.shell.ShellCommands;
import org.jmca.base.shell.ShellTarget;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.bundle.Capability;
import org.osgi.annotation.bundle.Header;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleActivator;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Constants;
import org.osgi.framework.ServiceFactory;
import org.osgi.framework.ServiceRegistration;

/** For the container, which calls it: offers the {@link McaService} and the shell's commands. */
@Header(name = Constants.BUNDLE_ACTIVATOR, value = "${@class}")
@Capability(
    namespace = "osgi.service",
    attribute = "objectClass:List<String>=org.jmca.base.host.McaService")
public final class HostActivator implements BundleActivator {
  private @Nullable ServiceRegistration<?> service;

  public HostActivator() {}

  @Override
  public void start(BundleContext context) {
    service = context.registerService(McaService.class, new PerBundle(context), null);
    var _ = ShellCommands.register(context);
    var _ = ContainerConfiguration.describe(context);
  }

  @Override
  public void stop(BundleContext context) {
    if (service != null) {
      service.unregister(); // It closes every host, while their other services are still there.
    }
  }

  private record PerBundle(BundleContext context) implements ServiceFactory<McaService> {
    @Override
    public McaService getService(Bundle user, ServiceRegistration<McaService> service) {
      String name = Objects.requireNonNullElse(user.getSymbolicName(), user.toString());
      return new BundleHosts(context, name, new Scope("the hosts of " + name));
    }

    @Override
    public void ungetService(
        Bundle user, ServiceRegistration<McaService> service, McaService hosts) {
      ((BundleHosts) hosts).scope().close();
    }
  }

  private record BundleHosts(BundleContext context, String user, Scope scope)
      implements McaService {
    @Override
    public McaHost open() {
      Scope ofHost = scope.child("a host of " + user);
      McaHost host;
      try {
        host = configuredHost(ofHost);
      } catch (RuntimeException failure) {
        try (ofHost) {
          throw failure;
        }
      }
      ofHost.onClose(
          context.registerService(ShellTarget.class, new Target(host, user), null)::unregister);
      return host;
    }

    private McaHost configuredHost(Scope ofHost) {
      ContainerConfiguration configuration = ofHost.own(new ContainerConfiguration(context));
      Map<String, String> configured = configuration.read();
      ParamSources others = ParamSources.ofProcess();
      ForeignContainer container = ForeignContainer.of(context);
      McaHost host = new McaHost(ofHost, container, others.withConfiguration(configured));
      container.startPending();
      LiveConfiguration live =
          new LiveConfiguration(
              configured,
              host.mca()::params,
              param -> container.valueOf(param, others),
              host::set,
              host.mca().context("mca").log());
      Runnable follow = () -> live.follow(configuration);
      configuration.onChange(follow);
      container.onChange(follow);
      host.onSelect(follow);
      return host;
    }
  }

  private record Target(McaHost host, String user) implements ShellTarget {
    @Override
    public List<Framework<?>> frameworks() {
      return host.openFrameworks();
    }

    @Override
    public String list() {
      return "The host of " + user + ":\n" + host.list();
    }

    @Override
    public String status() {
      long selections =
          host.mca().frameworks().stream().mapToLong(open -> open.selections().size()).sum();
      return "The host of %s has the frameworks %s open, and %d selections."
          .formatted(user, frameworks(), selections);
    }

    @Override
    public List<ParamInfo> params() {
      return host.mca().params();
    }

    @Override
    public String set(String name, String value) {
      return host.set(name, value);
    }
  }
}
