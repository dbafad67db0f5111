package org.jmca.base.catalog;

import java.io.InputStream;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jmca.base.Scope;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleEvent;
import org.osgi.framework.BundleException;
import org.osgi.framework.Constants;
import org.osgi.framework.startlevel.BundleStartLevel;
import org.osgi.framework.startlevel.FrameworkStartLevel;

/** The component bundles of somebody else's container, which stay their installers' to manage. */
public final class ForeignCatalog extends BundleCatalog {
  private static final int CHANGES =
      BundleEvent.INSTALLED
          | BundleEvent.UPDATED
          | BundleEvent.UNINSTALLED
          | BundleEvent.STARTED
          | BundleEvent.LAZY_ACTIVATION
          | BundleEvent.STOPPING;

  private final InPlaceUpdates updates;
  private final List<Runnable> listeners = new CopyOnWriteArrayList<>();

  private ForeignCatalog(BundleContext context) {
    super(context, new Scope("the container"));
    updates = new InPlaceUpdates(this);
  }

  public static ForeignCatalog open(BundleContext context) {
    ForeignCatalog catalog = new ForeignCatalog(context);
    catalog.open();
    catalog.updates.finishLeftovers();
    return catalog;
  }

  /** The listener runs after the hosts have followed what the container did to a component. */
  public void onChange(Runnable listener) {
    listeners.add(listener);
  }

  /**
   * While the container is launching, starts the components that it would get to later at this
   * start level. So an application that comes before them in the list finds them all.
   */
  public void startPending() {
    Bundle system = context().getBundle(Constants.SYSTEM_BUNDLE_LOCATION);
    for (BundleEntry entry :
        system.getState() == Bundle.STARTING ? tracked() : List.<BundleEntry>of()) {
      Bundle bundle = entry.bundle();
      BundleStartLevel level = bundle == null ? null : bundle.adapt(BundleStartLevel.class);
      try {
        if (bundle != null
            && level != null
            && bundle.getState() < Bundle.STARTING
            && !entry.hasBeenStopped()
            && level.isPersistentlyStarted()
            && level.getStartLevel() <= activeLevel()) {
          bundle.start(Bundle.START_TRANSIENT);
        }
      } catch (BundleException | IllegalStateException _) {
        // The container will meet the same, and report it.
      }
    }
  }

  /**
   * Has the hosts use components again that were stopped while in use, until the scope closes. A
   * container stops bundles in any order, and their users may need them in order to end.
   */
  public void recall(Collection<String> frameworks, Scope until) {
    for (BundleEntry entry : tracked()) {
      if (frameworks.contains(entry.identity().framework())
          && !entry.isWithdrawn()
          && entry.recall()) {
        super.started(entry);
        until.onClose(
            () -> {
              if (entry.isRecalled()) {
                super.stopping(entry);
              }
            });
      }
    }
  }

  @Override
  public Entry install(String origin, InputStream jar) {
    updates.allowEqualVersions();
    return updates.installingCopy(() -> super.install(origin, jar));
  }

  @Override
  public void replace(List<Entry> replaced, @Nullable Entry successor) {
    updates.replace(
        replaced.stream().map(BundleEntry.class::cast).toList(), (BundleEntry) successor);
  }

  @Override
  public void awaitReplacements() {
    updates.await();
  }

  @Override
  public void bundleChanged(BundleEvent event) {
    boolean ofComponent = !entriesOf(event.getBundle()).isEmpty();
    super.bundleChanged(event);
    int type = event.getType();
    if (type == BundleEvent.UPDATED || type == BundleEvent.UNINSTALLED) {
      updates.changedByOwner(event.getBundle());
    }
    // A copy comes in the middle of a swap, which a listener must not wait for. Its home follows.
    if ((type & CHANGES) != 0
        && !InPlaceUpdates.isCopy(event.getBundle())
        && (ofComponent || !entriesOf(event.getBundle()).isEmpty())) {
      listeners.forEach(Runnable::run);
    }
  }

  @Override
  public void close() {
    listeners.clear();
    try {
      updates.close();
    } finally {
      super.close();
    }
  }

  /** The highest version comes first. */
  @Override
  int compareFound(BundleEntry a, BundleEntry b) {
    int higherFirst = b.identity().compareVersion(a.identity());
    return higherFirst != 0 ? higherFirst : super.compareFound(a, b);
  }

  @Override
  String copyPrefix() {
    return updates.copyPrefix();
  }

  /** Only a copy that has been committed is started for good. */
  @Override
  void start(Bundle copy) throws BundleException {
    lowerToActiveLevel(copy);
    copy.start(Bundle.START_TRANSIENT);
  }

  @Override
  boolean tracks(Bundle bundle) {
    return !InPlaceUpdates.isCopy(bundle);
  }

  @Override
  void started(BundleEntry entry) {
    BundleEntry toOpen = updates.started(entry);
    if (toOpen != null) {
      super.started(toOpen);
    }
  }

  @Override
  void stopping(BundleEntry entry) {
    BundleEntry copy = updates.stopping(entry);
    super.stopping(entry);
    if (copy != null) {
      super.stopping(copy);
    }
  }

  void lowerToActiveLevel(Bundle bundle) {
    BundleStartLevel level = bundle.adapt(BundleStartLevel.class);
    if (level.getStartLevel() > activeLevel()) {
      level.setStartLevel(Math.max(1, activeLevel()));
    }
  }

  private int activeLevel() {
    return context()
        .getBundle(Constants.SYSTEM_BUNDLE_LOCATION)
        .adapt(FrameworkStartLevel.class)
        .getStartLevel();
  }
}
