package org.jmca.spi.pml;

import org.jmca.spi.Communicator;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.btl.FragmentHandler;
import org.jspecify.annotations.Nullable;

/** One rank's matching engine. */
public interface PmlModule extends FragmentHandler {
  /** The protocol tag that wrappers may use. A module ignores such a fragment if it gets one. */
  int WRAPPER_TAG = 15;

  /**
   * The short way to and from a rank of the communicator's remote group. The runtime keeps it until
   * this module hands over, or until that peer parts.
   */
  default Channel bind(Communicator comm, int rank) {
    return Channel.NONE;
  }

  void send(SendRequest request);

  void receive(ReceiveRequest request);

  /** Receives a message that {@link #matchedProbe} has taken, on this module or a predecessor. */
  void receive(ReceiveRequest request, Arrival message);

  /** The message that such a receive would get now, if any. */
  @Nullable Envelope probe(Communicator comm, int source, int tag);

  /** The same, but takes the message, so that no other receive can get it. */
  @Nullable Arrival matchedProbe(Communicator comm, int source, int tag);

  /** Tries to cancel a pending request. It still completes, cancelled or as usual. */
  void cancel(Transfer request);

  /**
   * A peer has died, and no more fragments will pass. Fails every send to it, and every receive
   * that has matched a message of its own. Posted receives and unexpected messages stay. It is
   * called again whenever a receive has matched a message whose bytes the peer never sent.
   */
  default void abandon(int peer, MpiError cause) {
    throw new MpiError(
        ErrorClass.UNSUPPORTED_OPERATION, "the pml cannot go on after this: " + cause.detail());
  }

  /** What is unfinished now. Nothing changes. */
  Pending pending();

  /** Gives up all state and stops polling. No other call follows. */
  PmlState handOver();

  /** Goes on where a predecessor stopped. No other call comes first. */
  void takeOver(PmlState state);
}
