package org.jmca.base.catalog;

import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.List;
import org.jmca.base.Identity;
import org.jmca.base.McaComponent;
import org.jmca.base.McaException;
import org.jmca.base.McaFramework;
import org.jmca.base.NotAvailableException;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleException;
import org.osgi.framework.Constants;
import org.osgi.framework.wiring.BundleCapability;
import org.osgi.framework.wiring.BundleRevision;
import org.osgi.framework.wiring.BundleWiring;

/** A component of one revision of a bundle. */
final class BundleEntry extends Entry {
  private final BundleCatalog catalog;
  private final long bundleId;
  private final String className;
  private final @Nullable String problem;

  /** Whether we installed the bundle, and so are the ones to start it. */
  private final boolean ours;

  /** Ranks take turns, since a container may refuse to start a bundle that is starting. */
  private final Object startLock = new Object();

  private volatile @Nullable BundleRevision revision;
  private volatile boolean stopped;
  private volatile boolean recalled;

  /** The catalog's count of withdrawals when every requirement was last seen to be met. */
  private volatile long satisfiedAt = -1;

  /** Taken when it stops in use, since an update gives no later chance. */
  private volatile @Nullable EarlierVersion archived;

  /** Where a bundle came from, and whether we installed it, in the open or in private. */
  record Provenance(String origin, boolean ours, boolean hidden) {}

  private BundleEntry(
      BundleCatalog catalog,
      BundleRevision revision,
      Provenance from,
      Identity identity,
      String className,
      @Nullable String problem) {
    super(identity, from.origin());
    this.catalog = catalog;
    this.revision = revision;
    this.bundleId = revision.getBundle().getBundleId();
    this.className = className;
    this.problem = problem;
    this.ours = from.ours();
    if (from.hidden()) {
      hide();
    }
  }

  /** The revision's components, or one unloadable entry if its file's name promises another. */
  static List<BundleEntry> allOf(BundleCatalog catalog, BundleRevision revision, Provenance from) {
    Identity promised = Identities.ofFile(from.origin());
    List<BundleEntry> entries = new ArrayList<>();
    List<String> claims = new ArrayList<>();
    for (BundleCapability capability : revision.getDeclaredCapabilities(McaComponent.NAMESPACE)) {
      Identity identity = Identities.ofCapability(capability);
      String className = Identities.text(capability.getAttributes(), "class", "");
      String problem = identity.name().isEmpty() ? "its capability gives no name" : null;
      entries.add(new BundleEntry(catalog, revision, from, identity, className, problem));
      claims.add(identity.toString());
    }
    boolean isApi = !revision.getDeclaredCapabilities(McaFramework.NAMESPACE).isEmpty();
    if (promised == null || isApi || claims.contains(promised.toString())) {
      return entries;
    }
    String claim =
        claims.isEmpty() ? "declares no component" : "says '" + String.join("', '", claims) + "'";
    String problem = "its file name says '" + promised + "', but its manifest " + claim;
    return List.of(new BundleEntry(catalog, revision, from, promised, "", problem));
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
      if (!isActive()) {
        activate(bundle, current);
      }
      return bundle.loadClass(className);
    } catch (BundleException e) {
      throw new McaException(
          Refusal.explain(catalog.context(), current, String.valueOf(e.getMessage())));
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
        catalog.start(bundle);
      }
    } else if (bundle.getState() == Bundle.INSTALLED && !isSatisfied(current)) {
      throw new BundleException("it cannot resolve");
    } else {
      throw new NotAvailableException("its bundle " + bundle.getSymbolicName() + " is not started");
    }
  }

  /** A container asks again at each bundle's event, and the search goes through all bundles. */
  private boolean isSatisfied(BundleRevision current) {
    long withdrawals = catalog.withdrawals();
    if (satisfiedAt != withdrawals && !Refusal.unmet(catalog.context(), current).isEmpty()) {
      return false;
    }
    satisfiedAt = withdrawals;
    return true;
  }

  /** A bundle with a lazy activation policy stays STARTING until its first class is loaded. */
  @Override
  public boolean isActive() {
    Bundle bundle = bundle();
    if (bundle == null || stopped) {
      return bundle != null && recalled;
    }
    return bundle.getState() == Bundle.ACTIVE
        || (bundle.getState() == Bundle.STARTING
            && bundle.getHeaders("").get(Constants.BUNDLE_ACTIVATIONPOLICY) != null);
  }

  @Override
  @Nullable EarlierVersion archive() {
    Bundle bundle = bundle();
    EarlierVersion taken = archived;
    if (taken != null || bundle == null || bundle.adapt(BundleRevision.class) != revision) {
      return taken;
    }
    // The result must not hold this entry.
    BundleCatalog installer = catalog;
    String origin = origin();
    try {
      byte[] jar = BundleJar.of(bundle);
      return () -> installer.install(origin, new ByteArrayInputStream(jar));
    } catch (McaException unreadable) {
      return null; // That may be the very reason for the update.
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

  /** Null once it has been updated or uninstalled. */
  @Nullable Bundle bundle() {
    BundleRevision current = revision;
    return current == null ? null : current.getBundle();
  }

  /**
   * Notes that the bundle has started, and tells whether that is news rather than our own doing.
   */
  boolean markStarted() {
    boolean news = stopped || !ours;
    stopped = false;
    recalled = false;
    archived = null;
    return news && !isHidden();
  }

  void markStopped() {
    stopped = true;
    recalled = false;
    if (isInUse()) {
      try {
        archived = archive();
        linkAll(); // calls that are under way may outlast the bundle's files
      } catch (McaException | LinkageError | IllegalStateException _) {
        // The call that needs the class, or the rollback, will say so.
      }
    }
  }

  /** Lets it be loaded though its bundle is stopped. False unless it was stopped while in use. */
  boolean recall() {
    Bundle bundle = bundle();
    boolean possible =
        stopped
            && !recalled
            && archived != null
            && bundle != null
            && bundle.getState() == Bundle.RESOLVED;
    recalled |= possible;
    return possible;
  }

  boolean isRecalled() {
    return recalled;
  }

  boolean hasBeenStopped() {
    return stopped;
  }

  /** Lets go of the revision, through which its class loader would stay reachable. */
  void forget() {
    revision = null;
  }
}
