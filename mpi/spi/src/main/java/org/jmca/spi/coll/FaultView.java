package org.jmca.spi.coll;

import org.jmca.spi.Communicator;
import org.jmca.spi.MpiError;
import org.jspecify.annotations.Nullable;

/** For the runtime: what an {@link Execution} asks about lost ranks and revoked communicators. */
public interface FaultView {
  /** Whether there has ever been one. */
  boolean any();

  /**
   * Why a collective cannot go on, if it cannot.
   *
   * @param awaitedPeer the index of the peer that it waits for, or -1
   */
  @Nullable MpiError ofCollective(Communicator comm, int awaitedPeer);
}
