package org.jmca.spi.hook;

import java.util.List;

/** Where a rank's time has gone, in nanoseconds, with the calls that have not returned yet. */
public record CallTimes(long elapsed, long inMpi, List<Site> sites) {
  /** The time of one call at one place, such as {@code Heat.java:42}. It is sampled. */
  public record Site(String call, String place, long nanos) {}
}
