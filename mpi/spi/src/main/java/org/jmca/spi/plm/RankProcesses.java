package org.jmca.spi.plm;

import java.io.IOException;

/** The processes of one job: its ranks, and all that those start. */
public interface RankProcesses {
  /** Starts a rank. The launcher reads its output and waits for its end. */
  Process start(RankCommand command) throws IOException;

  /** The launcher has seen a rank end. */
  void exited(Process rank);

  /** Sends the ranks a signal, named like {@code USR1}. */
  void signal(String name);

  /** Stops the ranks and the launcher, until they get SIGCONT. */
  void suspend();

  /** Asks every process to end, also one that is stopped. */
  void terminate();

  /** After {@link #terminate}: whether one of those is still there. */
  boolean isAnyAlive();

  /** Ends every process by force. */
  void kill();

  /** Where a rank's threads are, as the rest of a sentence that starts with its name. */
  String stacks(Process rank);

  /** The job has ended in order, and its folder is gone. */
  void finish() throws InterruptedException;
}
