package org.jmca.base.lifecycle;

import org.jmca.base.util.ClassLoaders;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds the SLF4J of the program or the container. jmca brings none of its own. */
final class LogProvider {
  private static final boolean MAY_EXIST = mayExist();

  private LogProvider() {}

  /** Null if there is no SLF4J, or it has no provider. */
  static @Nullable Logger logger(String owner) {
    try {
      Logger logger =
          MAY_EXIST ? LoggerFactory.getLogger("org.jmca." + owner.replace('/', '.')) : null;
      return logger == null || logger.getName().equals("NOP") ? null : logger;
    } catch (LinkageError | IllegalStateException _) {
      return null; // Its API and its provider do not fit, which must not cost the user a warning.
    }
  }

  /** Asking SLF4J itself would print its notice about a missing provider. */
  private static boolean mayExist() {
    ClassLoader loader;
    try {
      loader = LoggerFactory.class.getClassLoader();
    } catch (NoClassDefFoundError _) {
      return false;
    }
    if (loader == null || ClassLoaders.isOfBundle(loader)) {
      return true;
    }
    if (loader.getResource("org/slf4j/spi/SLF4JServiceProvider.class") == null) {
      return loader.getResource("org/slf4j/impl/StaticLoggerBinder.class") != null;
    }
    return System.getProperty("slf4j.provider") != null
        || loader.getResource("META-INF/services/org.slf4j.spi.SLF4JServiceProvider") != null;
  }
}
