package org.jmca.base.catalog;

import java.util.ArrayList;
import java.util.List;
import org.jmca.base.Identity;
import org.jmca.base.McaComponent;
import org.jmca.base.McaException;
import org.jmca.base.McaFramework;
import org.jmca.base.NotAvailableException;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.framework.startlevel.BundleStartLevel;
import org.osgi.framework.wiring.BundleCapability;
import org.osgi.framework.wiring.BundleRevision;
import org.osgi.framework.wiring.BundleWiring;
import org.osgi.framework.wiring.FrameworkWiring;

/** A component of one revision of a bundle. */
final class BundleEntry extends Entry {
  private final BundleContext context;
  private final long bundleId;
  private final String className;
  private final @Nullable String problem;

  /** Whether we installed the bundle, and so are the ones to start it. */
  private final boolean ours;

  /** Ranks take turns, since a container may refuse to start a bundle that is starting. */
  private final Object startLock = new Object();

  private volatile @Nullable BundleRevision revision;
  private volatile boolean hidden;
  private volatile boolean published;
  private volatile boolean stopped;

  /** Where a bundle came from, and whether we installed it, in the open or in private. */
  record Provenance(String origin, boolean ours, boolean hidden) {}

  private BundleEntry(
      BundleContext context,
      BundleRevision revision,
      Provenance from,
      Identity identity,
      String className,
      @Nullable String problem) {
    super(identity, from.origin());
    this.context = context;
    this.revision = revision;
    this.bundleId = revision.getBundle().getBundleId();
    this.className = className;
    this.problem = problem;
    this.ours = from.ours();
    this.hidden = from.hidden();
  }

  /** The revision's components, or one unloadable entry if its file's name promises another. */
  static List<BundleEntry> allOf(BundleContext context, BundleRevision revision, Provenance from) {
    Identity promised = Identities.ofFile(from.origin());
    List<BundleEntry> entries = new ArrayList<>();
    List<String> claims = new ArrayList<>();
    for (BundleCapability capability : revision.getDeclaredCapabilities(McaComponent.NAMESPACE)) {
      Identity identity = Identities.ofCapability(capability);
      String className = Identities.text(capability.getAttributes(), "class", "");
      String problem = identity.name().isEmpty() ? "its capability gives no name" : null;
      entries.add(new BundleEntry(context, revision, from, identity, className, problem));
      claims.add(identity.toString());
    }
    boolean isApi = !revision.getDeclaredCapabilities(McaFramework.NAMESPACE).isEmpty();
    if (promised == null || isApi || claims.contains(promised.toString())) {
      return entries;
    }
    String claim =
        claims.isEmpty() ? "declares no component" : "says '" + String.join("', '", claims) + "'";
    String problem = "its file name says '" + promised + "', but its manifest " + claim;
    return List.of(new BundleEntry(context, revision, from, promised, "", problem));
  }

  @Override
  public Class<?> load() {
    BundleRevision current = revision;
    if (problem != null) {
      throw new McaException(problem);
    }
    if (current == null) {
      throw new NotAvailableException("its bundle has been updated or uninstalled");
    }
    Bundle bundle = current.getBundle();
    try {
      if (bundle.getState() != Bundle.ACTIVE || stopped) {
        activate(bundle, current);
      }
      return bundle.loadClass(className);
    } catch (BundleException e) {
      throw new McaException(Refusal.explain(context, current, String.valueOf(e.getMessage())));
    } catch (ClassNotFoundException e) {
      throw new McaException("its bundle has no class '" + className + "'");
    }
  }

  /** Loads and verifies every class now, so that a damaged one shows before the bundle is used. */
  void linkAll() {
    BundleRevision current = revision;
    BundleWiring wiring = current == null ? null : current.getWiring();
    if (wiring == null) {
      return;
    }
    int everyOwn = BundleWiring.LISTRESOURCES_LOCAL | BundleWiring.LISTRESOURCES_RECURSE;
    for (String file : wiring.listResources("/", "*.class", everyOwn)) {
      if (file.contains("-")) {
        continue; // no class of this JVM's, such as module-info
      }
      String name = file.substring(0, file.lastIndexOf('.')).replace('/', '.');
      try {
        var _ = Class.forName(name, false, wiring.getClassLoader()).getDeclaredConstructors();
      } catch (NoClassDefFoundError _) {
        // It needs an optional import, and so may never be used.
      } catch (ClassNotFoundException e) {
        throw new McaException("its entry " + file + " cannot be read");
      }
    }
  }

  /** Our bundles resolve on first use, so that those which no rank wants cost nothing. */
  private void activate(Bundle bundle, BundleRevision current) throws BundleException {
    if (ours && !stopped) {
      synchronized (startLock) {
        bundle.start();
      }
      return;
    }
    if (bundle.getState() == Bundle.INSTALLED
        && !context.getBundle(0).adapt(FrameworkWiring.class).resolveBundles(List.of(bundle))) {
      throw new McaException(Refusal.explain(context, current, "see the container's log"));
    }
    // While a container starts, an application may run before the bundles that follow it do.
    if (stopped || !bundle.adapt(BundleStartLevel.class).isPersistentlyStarted()) {
      throw new NotAvailableException("its bundle " + bundle.getSymbolicName() + " is not started");
    }
  }

  @Override
  public boolean isOnDemand() {
    BundleRevision current = revision;
    return current != null
        && problem == null
        && current.getDeclaredCapabilities(McaComponent.NAMESPACE).stream()
            .allMatch(capability -> "true".equals(capability.getAttributes().get("onDemand")));
  }

  @Override
  public void publish() {
    published |= hidden;
    hidden = false;
  }

  @Override
  void uninstall() {
    BundleRevision current = revision;
    try {
      if (current != null) {
        current.getBundle().uninstall();
      }
    } catch (BundleException e) {
      throw new McaException("cannot uninstall " + this + ": " + e.getMessage(), e);
    }
  }

  long bundleId() {
    return bundleId;
  }

  boolean isOf(@Nullable BundleRevision other) {
    return revision == other;
  }

  boolean isHidden() {
    return hidden;
  }

  boolean isPublished() {
    return published;
  }

  /**
   * Notes that the bundle has started, and tells whether that is news rather than our own doing.
   */
  boolean markStarted() {
    boolean news = stopped || !ours;
    stopped = false;
    return news && !hidden;
  }

  void markStopped() {
    stopped = true;
  }

  /** Lets go of the revision, through which its class loader would stay reachable. */
  void forget() {
    revision = null;
  }
}
