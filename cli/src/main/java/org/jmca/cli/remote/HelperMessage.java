package org.jmca.cli.remote;

import java.time.Duration;
import java.util.List;
import java.util.Map;

/** What a launcher and its helper say to each other. */
@SuppressWarnings("ArrayRecordComponent") // never compared
public sealed interface HelperMessage {
  /**
   * The launcher's first words.
   *
   * @param variables what the helper and its ranks get on top of their login's
   * @param placement the job's, which decides what counts as a core
   */
  record Setup(
      String folderName, Map<String, RawText> variables, byte[] placement, Duration termGrace)
      implements HelperMessage {}

  /** {@code mapUnits} is the count of what {@code --map-by ppr} names. */
  record Ready(String hostName, String folder, int cores, int mapUnits) implements HelperMessage {}

  /** The ranks of this host, and their programs. */
  record Prepare(byte[] order, boolean relaysTools) implements HelperMessage {}

  /** {@code notes} are for the user. */
  record Prepared(List<String> notes) implements HelperMessage {}

  /** The helper cannot do its part, and the job ends with this status. */
  record Refused(int status, String reason) implements HelperMessage {}

  record Start(int rank, String secret, boolean readsInput, boolean mergesErrors)
      implements HelperMessage {}

  record Started(int rank, long pid) implements HelperMessage {}

  record Exited(int rank, int status) implements HelperMessage {}

  record Signal(String name) implements HelperMessage {}

  /** Gets {@link AllEnded} once no process is left. */
  record Terminate() implements HelperMessage {}

  record AllEnded() implements HelperMessage {}

  record Kill() implements HelperMessage {}

  /** Gets {@link Exited} at once, however long the process takes to go. */
  record KillRank(int rank) implements HelperMessage {}

  /** From now on the job goes on when a rank fails. */
  record GoOn() implements HelperMessage {}

  record AskStacks(int rank) implements HelperMessage {}

  record Stacks(int rank, String text) implements HelperMessage {}

  /** A change in whether a rank may end without a word. It comes before the news of that end. */
  record MayLeave(int rank, boolean allowed) implements HelperMessage {}

  record HasLeft(int rank) implements HelperMessage {}

  /** What a rank has written for {@code --report}. */
  record Report(int rank, byte[] content) implements HelperMessage {}

  /** {@code jmca ctl} can now enter the job at this rank. */
  record ToolSign(int rank, byte[] content) implements HelperMessage {}

  /** Gives the network something to carry, and gets no answer. */
  record Probe() implements HelperMessage {}

  /** The job has ended in order. */
  record Finish() implements HelperMessage {}

  /** The sender has accepted a connection, which the other end is to continue. */
  record Connected(String tunnel) implements HelperMessage {}

  /** Part of a stream. */
  record Data(String stream, byte[] bytes) implements HelperMessage {}

  /** The reader of a stream has room for so many more bytes. */
  record Credit(String stream, int bytes) implements HelperMessage {}

  record EndOfStream(String stream) implements HelperMessage {}
}
