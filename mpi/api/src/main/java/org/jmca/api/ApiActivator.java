package org.jmca.api;

import mpi.SessionService;
import org.jmca.runtime.osgi.SharedRank;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.bundle.Capability;
import org.osgi.annotation.bundle.Header;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleActivator;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Constants;
import org.osgi.framework.ServiceFactory;
import org.osgi.framework.ServiceReference;
import org.osgi.framework.ServiceRegistration;
import org.osgi.util.tracker.ServiceTracker;

/** Offers sessions for as long as the runtime bundle offers its rank. */
@Header(name = Constants.BUNDLE_ACTIVATOR, value = "${@class}")
@Capability(namespace = "osgi.service", attribute = "objectClass:List<String>=mpi.SessionService")
public final class ApiActivator implements BundleActivator {
  private @Nullable RankTracker tracker;

  public ApiActivator() {}

  @Override
  public void start(BundleContext context) {
    tracker = new RankTracker(context);
    tracker.open();
  }

  @Override
  public void stop(BundleContext context) {
    if (tracker != null) {
      tracker.close();
    }
  }

  private static final class RankTracker
      extends ServiceTracker<SharedRank, ServiceRegistration<?>> {
    RankTracker(BundleContext context) {
      super(context, SharedRank.class, null);
    }

    @Override
    public ServiceRegistration<?> addingService(ServiceReference<SharedRank> rank) {
      return context.registerService(
          SessionService.class, new PerBundle(context.getService(rank)), null);
    }

    @Override
    public void removedService(ServiceReference<SharedRank> rank, ServiceRegistration<?> sessions) {
      sessions.unregister();
      context.ungetService(rank);
    }
  }

  private record PerBundle(SharedRank rank) implements ServiceFactory<SessionService> {
    @Override
    public SessionService getService(Bundle user, ServiceRegistration<SessionService> service) {
      return new BundleSessions(rank, user.toString());
    }

    @Override
    public void ungetService(
        Bundle user, ServiceRegistration<SessionService> service, SessionService sessions) {
      ((BundleSessions) sessions).close();
    }
  }
}
