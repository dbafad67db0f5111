package org.jmca.base.util;

import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleReference;

/** Tells how jmca's own classes were loaded. */
public final class ClassLoaders {
  private ClassLoaders() {}

  /** Whether this is the loader of a bundle in somebody else's OSGi container. */
  public static boolean isOfBundle(@Nullable ClassLoader loader) {
    try {
      return loader != ClassLoader.getSystemClassLoader() && loader instanceof BundleReference;
    } catch (NoClassDefFoundError _) {
      return false; // A class path need not hold the OSGi API.
    }
  }
}
