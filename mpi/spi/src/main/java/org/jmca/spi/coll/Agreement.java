package org.jmca.spi.coll;

import org.jspecify.annotations.Nullable;

/**
 * One member's part in one agreement. Every member that survives gets the same decision, whoever
 * dies meanwhile. It is called under the rank's lock and never waits. Once it has decided it is
 * called no more, so by then it must have sent all that the others may need of it.
 */
public interface Agreement {
  /** A module's way to agree. */
  @FunctionalInterface
  interface Protocol {
    /** {@link Agreement#advance} follows at once. */
    Agreement begin(Group group, Vote own);
  }

  /** The members of one agreement, as one of them sees them. */
  interface Group {
    int rank();

    int size();

    /** It becomes true of every member that dies, stays so, and is never true of another. */
    boolean hasFailed(int member);

    /** Messages arrive in order, but those of a member that dies may stop at any one. */
    void send(int member, byte[] message);
  }

  void receive(int member, byte[] message);

  /** After each message and each failure: goes on, and returns the decision if there is one. */
  @Nullable Vote advance();

  /** While there is no decision: a member that it waits for. */
  int awaited();
}
