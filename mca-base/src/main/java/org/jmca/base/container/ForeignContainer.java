package org.jmca.base.container;

import java.util.Collection;
import org.jmca.base.Scope;
import org.jmca.base.catalog.ForeignCatalog;
import org.osgi.framework.BundleContext;

/** The active bundles of somebody else's OSGi container, and its properties. */
public final class ForeignContainer extends Container {
  private final ForeignCatalog catalog;

  private ForeignContainer(ForeignCatalog catalog) {
    super(catalog);
    this.catalog = catalog;
  }

  public static ForeignContainer of(BundleContext context) {
    return new ForeignContainer(ForeignCatalog.open(context));
  }

  /** See {@link ForeignCatalog#onChange}. */
  public void onChange(Runnable listener) {
    catalog.onChange(listener);
  }

  /** See {@link ForeignCatalog#startPending}. */
  public void startPending() {
    catalog.startPending();
  }

  /** See {@link ForeignCatalog#recall}. */
  public void recall(Collection<String> frameworks, Scope until) {
    catalog.recall(frameworks, until);
  }
}
