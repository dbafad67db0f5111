package org.jmca.base.lifecycle;

import org.jmca.base.Log;
import org.jmca.base.Setting;
import org.jmca.base.util.ClassLoaders;
import org.jmca.base.util.ResourceShortages;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/**
 * A log whose verbosity is a parameter. What that turns on reaches the provider as INFO, so that it
 * shows with no further set-up; the rest is DEBUG and TRACE in a container, and is dropped
 * elsewhere, so that a healthy job is silent and leaves the program's SLF4J alone.
 */
final class VerboseLog implements Log {
  private static final int INFO = 10;
  private static final int DEBUG = 40;

  /**
   * A container has set up its logging before we start. A program may do that after Init, as for a
   * file for each rank, and SLF4J reads its settings only when it is first asked for a logger.
   */
  private static final boolean IN_CONTAINER =
      ClassLoaders.isOfBundle(VerboseLog.class.getClassLoader());

  private final String owner;
  private final Setting<Integer> verbosity;
  private final Warnings warnings;
  private final @Nullable Logger containersLogger;

  VerboseLog(String owner, Setting<Integer> verbosity, Warnings warnings) {
    this.owner = owner;
    this.verbosity = verbosity;
    this.warnings = warnings;
    this.containersLogger = IN_CONTAINER ? LogProvider.logger(owner) : null;
  }

  /** The same verbosity, under a component's name. */
  VerboseLog named(String otherOwner) {
    return new VerboseLog(otherOwner, verbosity, warnings);
  }

  @Override
  public void warn(String message) {
    if (verbosity.get() >= 0) {
      warnings.give(
          owner + ": " + message, () -> showWarning(ResourceShortages.withAdvice(message)));
    }
  }

  private void showWarning(String message) {
    Logger logger = LogProvider.logger(owner);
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
    } else if (containersLogger != null) {
      containersLogger.debug("{}: {}", owner, message);
    }
  }

  @Override
  public void debug(String message) {
    if (verbosity.get() >= DEBUG) {
      show(message);
    } else if (containersLogger != null) {
      containersLogger.trace("{}: {}", owner, message);
    }
  }

  private void show(String message) {
    Logger logger = LogProvider.logger(owner);
    if (logger != null) {
      logger.info("{}: {}", owner, message);
    } else {
      System.err.println("jmca: " + owner + ": " + message);
    }
  }

  @Override
  public boolean isInfoEnabled() {
    return verbosity.get() >= INFO
        || (containersLogger != null && containersLogger.isDebugEnabled());
  }

  @Override
  public boolean isDebugEnabled() {
    return verbosity.get() >= DEBUG
        || (containersLogger != null && containersLogger.isTraceEnabled());
  }
}
