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
import org.osgi.framework.SynchronousBundleListener;
import org.osgi.framework.wiring.BundleCapability;
import org.osgi.framework.wiring.BundleRevision;

/**
 * Tracks the component bundles of the embedded container. {@link ForeignCatalog} adds what somebody
 * else's needs.
 */
public class BundleCatalog implements Catalog, SynchronousBundleListener {
  private final BundleContext context;
  private final Scope scope;
  private final List<BundleEntry> tracked = new CopyOnWriteArrayList<>();
  private final List<Entry> unreadable = new CopyOnWriteArrayList<>();
  private final List<String> problems = new CopyOnWriteArrayList<>();
  private final List<Watcher> watchers = new CopyOnWriteArrayList<>();

  /** What we know of the bundle that we are installing at a location. */
  private final Map<String, Provenance> installing = new ConcurrentHashMap<>();

  /** Counts the events that may take a capability out of the container. */
  private final AtomicLong withdrawals = new AtomicLong();

  private final AtomicLong copies = new AtomicLong(System.currentTimeMillis());

  /** The scope closes with this catalog. */
  BundleCatalog(BundleContext context, Scope scope) {
    this.context = context;
    this.scope = scope;
  }

  final void open() {
    context.addBundleListener(this);
    for (Bundle bundle : context.getBundles()) {
      rescan(bundle, false);
    }
  }

  final long withdrawals() {
    return withdrawals.get();
  }

  final BundleContext context() {
    return context;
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
    for (Entry entry : unreadable) {
      if (!entry.isWithdrawn()) {
        all.add(entry);
      }
    }
    return all;
  }

  /** The copy that was swapped in last comes first. */
  private int comparePreference(BundleEntry a, BundleEntry b) {
    if (a.isPublished() || b.isPublished()) {
      return a.isPublished() == b.isPublished()
          ? Long.compare(b.bundleId(), a.bundleId())
          : a.isPublished() ? -1 : 1;
    }
    return compareFound(a, b);
  }

  /** In the order of the component path. */
  int compareFound(BundleEntry a, BundleEntry b) {
    return Long.compare(a.bundleId(), b.bundleId());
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
    String location = copyPrefix() + copies.incrementAndGet() + "/" + origin;
    try {
      return soleComponent(installAt(location, jar, new Provenance(origin, true, true)));
    } catch (BundleException e) {
      throw new McaException(origin + " is not a readable bundle: " + rootMessage(e));
    } catch (McaException | LinkageError e) {
      throw new McaException(origin + " is refused: " + e.getMessage());
    }
  }

  /** How the location of a private copy begins. */
  String copyPrefix() {
    return "jmca:";
  }

  /** Starts a bundle that this catalog has installed. */
  void start(Bundle bundle) throws BundleException {
    bundle.start();
  }

  /** Whether a bundle that somebody else has installed is any of our business. */
  boolean tracks(Bundle bundle) {
    return true;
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
    if (event.getType() == BundleEvent.UPDATED || event.getType() == BundleEvent.UNINSTALLED) {
      withdrawals.incrementAndGet();
    }
    switch (event.getType()) {
      case BundleEvent.INSTALLED, BundleEvent.UNINSTALLED -> rescan(bundle, false);
      case BundleEvent.UPDATED -> rescan(bundle, true);
      case BundleEvent.STARTED, BundleEvent.LAZY_ACTIVATION -> {
        rescan(bundle, false); // a refresh may have made a new revision
        for (BundleEntry entry : entriesOf(bundle)) {
          if (entry.markStarted()) {
            started(entry);
          }
        }
      }
      case BundleEvent.STOPPING -> {
        if (bundle.getBundleId() == 0) {
          watchers.reversed().forEach(Watcher::shuttingDown);
        }
        entriesOf(bundle).forEach(this::stopping);
      }
      default -> {}
    }
  }

  void started(BundleEntry entry) {
    watchers.forEach(watcher -> watcher.started(entry));
  }

  void stopping(BundleEntry entry) {
    entry.markStopped();
    watchers.forEach(watcher -> watcher.stopping(entry));
  }

  private void rescan(Bundle bundle, boolean updated) {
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
      if (revision != null && (installing.containsKey(location) || tracks(bundle))) {
        Provenance from = installing.getOrDefault(location, new Provenance(location, false, false));
        for (BundleEntry entry : BundleEntry.allOf(this, revision, from)) {
          for (BundleEntry old : outdated) {
            if (old.identity().toString().equals(entry.identity().toString())) {
              if (updated) {
                entry.succeed(old);
              } else {
                entry.inheritHistory(old);
              }
            }
          }
          tracked.add(entry);
        }
      }
    }
    for (BundleEntry entry : outdated) {
      stopping(entry); // a recalled one gets no STOPPING event
      entry.forget();
    }
  }

  /** Hidden and withdrawn ones too. */
  final List<BundleEntry> tracked() {
    return List.copyOf(tracked);
  }

  final List<BundleEntry> entriesOf(Bundle bundle) {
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
