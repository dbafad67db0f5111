package org.jmca.support.launch;

import java.util.List;

/**
 * What a rank and {@code jmca run} say to each other. Every job's start waits for these, so they
 * are written by hand and not by reflection.
 */
@SuppressWarnings("ArrayRecordComponent") // They are never compared.
public sealed interface LaunchMessage {
  /** The launcher's first words to a rank that it has admitted. No local ranks stands for all. */
  record Welcome(
      String jobId,
      String jobName,
      int size,
      int appNumber,
      int universeSize,
      String folder,
      List<Integer> localRanks)
      implements LaunchMessage {}

  /** Gets {@link Done}. */
  record Put(String key, byte[] value) implements LaunchMessage {}

  /** Gets {@link Done} once all ranks have sent it. */
  record Fence() implements LaunchMessage {}

  /** A fence after which the job goes on when a rank dies. */
  record Survive() implements LaunchMessage {}

  /** From the launcher, unasked: this rank is dead, or is to be. No fence waits for it. */
  record Lost(int rank) implements LaunchMessage {}

  /** That rank cannot be reached. Gets {@link Done}. */
  record Expel(int rank, String reason) implements LaunchMessage {}

  /** Gets a {@link Value}, or {@link Done} if there is none. */
  record Get(int rank, String key) implements LaunchMessage {}

  /** Gets {@link Done} once the launcher knows whom to blame. */
  record Abort(int status, String report) implements LaunchMessage {}

  /** The rank ends in order. Gets {@link Done}. */
  record Finish() implements LaunchMessage {}

  /** A request was served. */
  record Done() implements LaunchMessage {}

  /** What a rank has put. */
  record Value(byte[] bytes) implements LaunchMessage {}

  /** A request was not served. */
  record Refusal(String reason) implements LaunchMessage {}
}
