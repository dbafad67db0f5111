package org.jmca.base.param;

import java.util.Locale;

/** One {@code name = value}, and where it was written. Names are kept in lower case. */
public record Assignment(String name, String value, String source, Kind kind) {
  /** How an assignment is treated beyond its strength. */
  public enum Kind {
    /** From the override file: no other source, and no run-time write, changes it. */
    LOCKED,
    /** Meant for us, so what we do not know is a mistake. */
    OURS,
    /** From a parameter or tune file, which a site may have written for Open MPI. */
    FILE,
    /** A property {@code jmca.NAME}, a prefix that settings other than parameters use too. */
    PROPERTY,
    /** Meant for native Open MPI as well, which knows names and components that we do not. */
    NATIVE
  }

  public Assignment {
    name = name.strip().toLowerCase(Locale.ROOT);
  }

  Assignment as(Kind other) {
    return new Assignment(name, value, source, other);
  }
}
