package org.jmca.base.rank;

import org.jmca.base.Log;
import org.jmca.base.Setting;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleReference;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A log whose verbosity is a parameter. What that turns on reaches the provider as INFO, so that it
 * shows with no further set-up; the rest is DEBUG and TRACE, so that a healthy job is silent.
 */
final class VerboseLog implements Log {
  private static final int INFO = 10;
  private static final int DEBUG = 40;
  private static final boolean MAY_HAVE_PROVIDER = mayHaveProvider();

  private final String owner;
  private final Setting<Integer> verbosity;
  private final Warnings warnings;
  private final @Nullable Logger logger;

  VerboseLog(String owner, Setting<Integer> verbosity, Warnings warnings) {
    this.owner = owner;
    this.verbosity = verbosity;
    this.warnings = warnings;
    Logger named =
        MAY_HAVE_PROVIDER ? LoggerFactory.getLogger("org.jmca." + owner.replace('/', '.')) : null;
    this.logger = named == null || named.getName().equals("NOP") ? null : named;
  }

  /** Asking SLF4J itself would print its notice about a missing provider. */
  private static boolean mayHaveProvider() {
    ClassLoader loader = LoggerFactory.class.getClassLoader();
    return System.getProperty("slf4j.provider") != null
        || loader == null
        || loader instanceof BundleReference
        || loader.getResource("META-INF/services/org.slf4j.spi.SLF4JServiceProvider") != null
        || (loader.getResource("org/slf4j/impl/StaticLoggerBinder.class") != null
            && loader.getResource("org/slf4j/spi/SLF4JServiceProvider.class") == null);
  }

  /** The same verbosity, under a component's name. */
  VerboseLog named(String otherOwner) {
    return new VerboseLog(otherOwner, verbosity, warnings);
  }

  @Override
  public void warn(String message) {
    if (verbosity.get() >= 0) {
      warnings.give(owner + ": " + message, () -> showWarning(message));
    }
  }

  private void showWarning(String message) {
    if (logger != null) {
      logger.warn("{}: {}", owner, message);
    } else {
      System.err.println("jmca: warning: " + owner + ": " + message);
    }
  }

  @Override
  public void info(String message) {
    if (verbosity.get() >= INFO) {
      show(message);
    } else if (logger != null) {
      logger.debug("{}: {}", owner, message);
    }
  }

  @Override
  public void debug(String message) {
    if (verbosity.get() >= DEBUG) {
      show(message);
    } else if (logger != null) {
      logger.trace("{}: {}", owner, message);
    }
  }

  private void show(String message) {
    if (logger != null) {
      logger.info("{}: {}", owner, message);
    } else {
      System.err.println("jmca: " + owner + ": " + message);
    }
  }

  @Override
  public boolean isInfoEnabled() {
    return verbosity.get() >= INFO || (logger != null && logger.isDebugEnabled());
  }

  @Override
  public boolean isDebugEnabled() {
    return verbosity.get() >= DEBUG || (logger != null && logger.isTraceEnabled());
  }
}
