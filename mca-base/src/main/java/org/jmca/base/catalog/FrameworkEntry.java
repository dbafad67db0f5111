package org.jmca.base.catalog;

import java.util.concurrent.Callable;
import org.jmca.base.Framework;
import org.jmca.base.McaException;

/** A framework as its capability declares it. No class is loaded before {@link #load}. */
public record FrameworkEntry(String name, String origin, Callable<Class<?>> type) {
  /** The framework, or an {@link McaException} that says why there is none. */
  public Framework<?> load() {
    Object constant;
    try {
      constant = type.call().getField("FRAMEWORK").get(null);
    } catch (Exception | LinkageError e) {
      throw new McaException("the framework " + name + " of " + origin + " is skipped: " + e, e);
    }
    if (constant instanceof Framework<?> framework && framework.name().equals(name)) {
      return framework;
    }
    throw new McaException(
        "the framework %s of %s is skipped: its constant FRAMEWORK is %s"
            .formatted(name, origin, constant));
  }
}
