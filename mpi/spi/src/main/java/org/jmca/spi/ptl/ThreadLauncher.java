package org.jmca.spi.ptl;

import java.util.concurrent.ConcurrentMap;
import org.jspecify.annotations.Nullable;

/**
 * A launcher inside this JVM, as one of its ranks sees it. A component gets it from {@link
 * PtlContext#launcher}. Any thread may call it, and it keeps the arrays that it is given.
 */
public interface ThreadLauncher {
  /** Tells the launcher that the rank has begun Init. */
  JobInfo join();

  /** Replaces the listener. A new one hears at once of a failure that has already happened. */
  void listen(@Nullable PtlEvents events);

  /** One map for all ranks of the job. */
  ConcurrentMap<String, Object> shared();

  String hostName(int rank);

  void put(String key, byte[] value);

  /**
   * Waits until every rank has called it as often as this one.
   *
   * @throws org.jmca.spi.MpiError if the job fails first
   */
  void fence();

  byte @Nullable [] get(int rank, String key);

  /** Fails the job, with what {@link PtlModule#abort} was given. */
  void abort(int status, String report);

  /** The rank has ended in order. */
  void finish();
}
