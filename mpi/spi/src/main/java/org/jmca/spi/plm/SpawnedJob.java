package org.jmca.spi.plm;

/** A job that a rank has spawned. */
public interface SpawnedJob {
  /** Waits for its end, and returns its exit status. */
  int await();

  /** Once it has ended: why, or nothing if it has succeeded or has printed that itself. */
  String report();

  /** From now on it prints its own report. */
  void stopListening();

  /** Ends it in silence. */
  void kill();

  boolean wasKilled();
}
