package org.jmca.spi.ptl;

import java.io.IOException;
import java.util.concurrent.ConcurrentMap;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jspecify.annotations.Nullable;

/** One rank's client of one kind of launcher. The package's description has the contract. */
public interface PtlModule {
  /** The longest key, in letters, digits, dots, dashes and underscores. */
  int MAX_KEY_LENGTH = 48;

  /** The longest value, in bytes. */
  int MAX_VALUE_LENGTH = 64 * 1024;

  /** Opens the link and learns the job. It may wait for the other ranks. */
  LauncherLink connect() throws IOException;

  /** Starts to serve a link, which this module or a predecessor opened. */
  void attach(LauncherLink link, PtlEvents events) throws IOException;

  /** Stops serving, ends the module's threads and returns the link, still open. */
  LauncherLink detach();

  /** The name of the host of a rank of this job. Call it for a remote rank only after a fence. */
  String hostName(int rank);

  /** Publishes a value under this rank. Each key is put once. */
  void put(String key, byte[] value);

  /** Returns once every rank of the job has called it as often as this one. */
  void fence();

  /** What a rank put before the last fence, or null if it put nothing under that key. */
  byte @Nullable [] get(int rank, String key);

  /**
   * Ends the whole job with a status, and sees that the user reads the report: a launcher that
   * cannot show it leaves the module to print it on standard error. It returns in bounded time,
   * unless the launcher kills this process first, and throws nothing.
   *
   * @param report what went wrong, as the rest of a sentence that starts with the rank's name, such
   *     as "called abort with code 3"; more lines may follow
   */
  void abort(int status, String report);

  /** Tells the launcher that this rank has ended in order. No event comes after it. */
  void finish();

  /**
   * A fence that ends Init, after which the job is to go on when a rank dies.
   *
   * @return whether the launcher {@linkplain PtlEvents#rankLost tells} of each death, and leaves
   *     the dead out of its fences. If not, the ranks watch each other, and use no further fence
   * @throws MpiError if no rank of such a job can die alone
   */
  default boolean surviveFailures() {
    throw new MpiError(
        ErrorClass.UNSUPPORTED_OPERATION,
        "mpi_ft_enable is set, but what started this job cannot go on without a rank");
  }

  /**
   * If the launcher tells of deaths: has it end a rank that cannot be reached, and tell of that.
   */
  default void expel(int rank, String reason) {}

  /** Whether a rank may start more jobs on its own host. A cluster's launcher would not know. */
  default boolean allowsSpawn() {
    return false;
  }

  /**
   * The JVM is shutting down, and so far this rank has not finished. A module whose launcher would
   * take that for success aborts the job; one that removes the job's folder does so now.
   */
  default void abandon() {}

  /** See {@link org.jmca.spi.RankView#sharedWithThreads}. */
  default @Nullable ConcurrentMap<String, Object> sharedWithThreads() {
    return null;
  }
}
