package org.jmca.api;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import mpi.SessionService;
import org.jmca.base.Scope;
import org.jmca.runtime.osgi.SharedRank;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.bundle.Capability;
import org.osgi.annotation.bundle.Header;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleActivator;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Constants;
import org.osgi.framework.Filter;
import org.osgi.framework.InvalidSyntaxException;
import org.osgi.framework.ServiceFactory;
import org.osgi.framework.ServiceReference;
import org.osgi.framework.ServiceRegistration;
import org.osgi.util.tracker.ServiceTracker;

/** Offers sessions for as long as the runtime bundle says that its rank can be had. */
@Header(name = Constants.BUNDLE_ACTIVATOR, value = "${@class}")
@Capability(namespace = "osgi.service", attribute = "objectClass:List<String>=mpi.SessionService")
public final class ApiActivator implements BundleActivator {
  private @Nullable RankTracker tracker;

  public ApiActivator() {}

  @Override
  public void start(BundleContext context) throws InvalidSyntaxException {
    String ready =
        "(&(objectClass=%s)(%s=true))".formatted(SharedRank.class.getName(), SharedRank.READY);
    tracker = new RankTracker(context, context.createFilter(ready));
    tracker.open();
  }

  @Override
  public void stop(BundleContext context) {
    if (tracker != null) {
      tracker.close();
    }
  }

  private static final class RankTracker extends ServiceTracker<SharedRank, Scope> {
    RankTracker(BundleContext context, Filter filter) {
      super(context, filter, null);
    }

    @Override
    public Scope addingService(ServiceReference<SharedRank> reference) {
      Scope offer = new Scope("the session service");
      SharedRank rank = context.getService(reference);
      if (rank != null) {
        offer.onClose(() -> context.ungetService(reference));
        PerBundle users = new PerBundle(rank, new ConcurrentHashMap<>());
        rank.onStranded(
            offer,
            stopping ->
                users.closeSessions(stopping.test(context.getBundle()) ? _ -> true : stopping));
        offer.onClose(context.registerService(SessionService.class, users, null)::unregister);
      }
      return offer;
    }

    @Override
    public void removedService(ServiceReference<SharedRank> reference, Scope offer) {
      offer.close();
    }
  }

  private record PerBundle(SharedRank rank, Map<Bundle, BundleSessions> all)
      implements ServiceFactory<SessionService> {
    @Override
    public SessionService getService(Bundle user, ServiceRegistration<SessionService> service) {
      BundleSessions sessions = new BundleSessions(rank, user.toString());
      all.put(user, sessions);
      return sessions;
    }

    @Override
    public void ungetService(
        Bundle user, ServiceRegistration<SessionService> service, SessionService sessions) {
      all.remove(user, sessions);
      rank.releaseInFactory(((BundleSessions) sessions)::close);
    }

    void closeSessions(Predicate<Bundle> users) {
      all.forEach(
          (user, sessions) -> {
            if (users.test(user)) {
              sessions.close();
            }
          });
    }
  }
}
