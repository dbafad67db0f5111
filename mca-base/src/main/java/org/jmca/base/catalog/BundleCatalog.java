package org.jmca.base.catalog;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import org.jmca.base.Identity;
import org.jmca.base.McaException;
import org.jmca.base.McaFramework;
import org.jmca.base.Scope;
import org.jmca.base.catalog.BundleEntry.Provenance;
import org.jmca.base.util.ResourceShortages;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleEvent;
import org.osgi.framework.BundleException;
import org.osgi.framework.Constants;
import org.osgi.framework.ServiceRegistration;
import org.osgi.framework.SynchronousBundleListener;
import org.osgi.framework.Version;
import org.osgi.framework.hooks.bundle.CollisionHook;
import org.osgi.framework.wiring.BundleCapability;
import org.osgi.framework.wiring.BundleRevision;

/** Tracks the component bundles of an OSGi container, ours or somebody else's. */
public final class BundleCatalog implements Catalog, SynchronousBundleListener {
  private final BundleContext context;
  private final Scope scope;
  private final List<BundleEntry> tracked = new CopyOnWriteArrayList<>();
  private final List<Entry> unreadable = new CopyOnWriteArrayList<>();
  private final List<String> problems = new CopyOnWriteArrayList<>();
  private final List<Watcher> watchers = new CopyOnWriteArrayList<>();

  /** What we know of the bundle that we are installing at a location. */
  private final Map<String, Provenance> installing = new ConcurrentHashMap<>();

  private final AtomicLong copies = new AtomicLong(System.currentTimeMillis());
  private final boolean embedded;

  /** Tracks somebody else's container, where the highest version of a component is preferred. */
  public BundleCatalog(BundleContext context) {
    this(context, new Scope("the container"), false);
  }

  /** The scope closes with this catalog. */
  BundleCatalog(BundleContext context, Scope scope, boolean embedded) {
    this.context = context;
    this.scope = scope;
    this.embedded = embedded;
    context.addBundleListener(this);
    for (Bundle bundle : context.getBundles()) {
      rescan(bundle);
    }
  }

  @Override
  public List<Entry> entries() {
    List<BundleEntry> visible = new ArrayList<>();
    for (BundleEntry entry : tracked) {
      if (!entry.isHidden() && !entry.isWithdrawn()) {
        visible.add(entry);
      }
    }
    visible.sort(this::comparePreference);
    List<Entry> all = new ArrayList<>(visible);
    all.addAll(unreadable);
    return all;
  }

  /** The copy that was swapped in last; then the path's order, or elsewhere the highest version. */
  private int comparePreference(BundleEntry a, BundleEntry b) {
    int olderFirst = Long.compare(a.bundleId(), b.bundleId());
    if (a.isPublished() || b.isPublished()) {
      return a.isPublished() == b.isPublished() ? -olderFirst : a.isPublished() ? -1 : 1;
    }
    int higherFirst = embedded ? 0 : version(b).compareTo(version(a));
    return higherFirst != 0 ? higherFirst : olderFirst;
  }

  private static Version version(Entry entry) {
    return Version.parseVersion(entry.identity().version());
  }

  @Override
  public List<FrameworkEntry> frameworks() {
    List<FrameworkEntry> declared = new ArrayList<>();
    for (Bundle bundle : context.getBundles()) {
      BundleRevision revision = bundle.adapt(BundleRevision.class);
      if (revision != null) {
        for (BundleCapability capability :
            revision.getDeclaredCapabilities(McaFramework.NAMESPACE)) {
          String name = Identities.text(capability.getAttributes(), "name", "");
          String type = Identities.text(capability.getAttributes(), "class", "");
          declared.add(
              new FrameworkEntry(name, bundle.getLocation(), () -> bundle.loadClass(type)));
        }
      }
    }
    return declared;
  }

  @Override
  public List<String> problems() {
    return List.copyOf(problems);
  }

  @Override
  public @Nullable String property(String key) {
    return context.getProperty(key);
  }

  /**
   * Installs a file found at start-up. If that is bad, the reason is kept and start-up goes on.
   *
   * @throws McaException if the fault is the machine's, and any other file would fail too
   */
  void installFound(ComponentFiles.Found file) {
    try (InputStream content = file.open()) {
      installAt(file.location(), content, new Provenance(file.origin(), true, false));
    } catch (IOException | BundleException | RuntimeException e) {
      String shortage =
          ResourceShortages.in(Path.of(context.getProperty(Constants.FRAMEWORK_STORAGE)));
      if (shortage != null) {
        throw new McaException(shortage, e);
      }
      String problem = "it is not a readable bundle: " + rootMessage(e);
      Identity promised = Identities.ofFile(file.origin());
      if (promised == null) {
        problems.add(file.origin() + " is skipped: " + problem);
      } else {
        unreadable.add(Entry.broken(promised, file.origin(), problem));
      }
    }
  }

  @Override
  public Entry install(String origin, InputStream jar) {
    String location = "jmca:" + copies.incrementAndGet() + "/" + origin;
    Thread installer = Thread.currentThread();
    CollisionHook allowEqualVersion =
        (_, _, collisions) -> {
          if (Thread.currentThread() == installer) {
            collisions.clear();
          }
        };
    ServiceRegistration<CollisionHook> hook =
        context.registerService(CollisionHook.class, allowEqualVersion, null);
    try {
      return soleComponent(installAt(location, jar, new Provenance(origin, true, true)));
    } catch (BundleException e) {
      throw new McaException(origin + " is not a readable bundle: " + rootMessage(e));
    } catch (McaException | LinkageError e) {
      throw new McaException(origin + " is refused: " + e.getMessage());
    } finally {
      hook.unregister();
    }
  }

  private Entry soleComponent(Bundle bundle) throws BundleException {
    try {
      List<BundleEntry> entries = entriesOf(bundle);
      if (entries.size() != 1) {
        throw new McaException("its manifest declares " + entries.size() + " components, not one");
      }
      entries.getFirst().load();
      entries.getFirst().linkAll();
      return entries.getFirst();
    } catch (McaException | LinkageError e) {
      bundle.uninstall();
      throw e;
    }
  }

  private Bundle installAt(String location, @Nullable InputStream content, Provenance from)
      throws BundleException {
    installing.put(location, from);
    try {
      return context.installBundle(location, content);
    } finally {
      installing.remove(location);
    }
  }

  private static String rootMessage(Throwable thrown) {
    return thrown.getCause() == null ? thrown.toString() : rootMessage(thrown.getCause());
  }

  @Override
  public void bundleChanged(BundleEvent event) {
    Bundle bundle = event.getBundle();
    switch (event.getType()) {
      case BundleEvent.INSTALLED, BundleEvent.UPDATED, BundleEvent.UNINSTALLED -> rescan(bundle);
      case BundleEvent.STARTED -> {
        rescan(bundle); // a refresh may have made a new revision
        for (BundleEntry entry : entriesOf(bundle)) {
          if (entry.markStarted()) {
            watchers.forEach(watcher -> watcher.started(entry));
          }
        }
      }
      case BundleEvent.STOPPING -> {
        if (bundle.getBundleId() == 0) {
          watchers.reversed().forEach(Watcher::shuttingDown);
        }
        entriesOf(bundle).forEach(this::stop);
      }
      default -> {}
    }
  }

  private void stop(BundleEntry entry) {
    entry.markStopped();
    if (entry.isInUse()) {
      try {
        entry.linkAll(); // calls that are under way may outlast the bundle's files
      } catch (McaException | LinkageError | IllegalStateException _) {
        // The call that needs the class will say so.
      }
    }
    watchers.forEach(watcher -> watcher.stopping(entry));
  }

  private void rescan(Bundle bundle) {
    BundleRevision revision =
        bundle.getState() == Bundle.UNINSTALLED ? null : bundle.adapt(BundleRevision.class);
    String location = bundle.getLocation();
    List<BundleEntry> outdated;
    synchronized (tracked) {
      outdated = entriesOf(bundle);
      if (!outdated.isEmpty() && outdated.getFirst().isOf(revision)) {
        return;
      }
      tracked.removeAll(outdated);
      if (revision != null) {
        Provenance from = installing.getOrDefault(location, new Provenance(location, false, false));
        tracked.addAll(BundleEntry.allOf(context, revision, from));
      }
    }
    for (BundleEntry entry : outdated) {
      stop(entry); // a bundle that was in use before its start gets no STOPPING event
      entry.forget();
    }
  }

  private List<BundleEntry> entriesOf(Bundle bundle) {
    List<BundleEntry> entries = new ArrayList<>();
    for (BundleEntry entry : tracked) {
      if (entry.bundleId() == bundle.getBundleId()) {
        entries.add(entry);
      }
    }
    return entries;
  }

  @Override
  public void addWatcher(Watcher watcher) {
    watchers.add(watcher);
  }

  @Override
  public void removeWatcher(Watcher watcher) {
    watchers.remove(watcher);
  }

  @Override
  public void close() {
    try {
      context.removeBundleListener(this);
    } catch (IllegalStateException e) {
      // The context's bundle has stopped, and its listeners went with it.
    }
    tracked.forEach(BundleEntry::forget);
    tracked.clear();
    scope.close();
  }
}
