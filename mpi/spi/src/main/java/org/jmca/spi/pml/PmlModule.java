package org.jmca.spi.pml;

import org.jmca.spi.Communicator;
import org.jmca.spi.btl.FragmentHandler;
import org.jmca.spi.datatype.TypeMap;
import org.jspecify.annotations.Nullable;

/** One rank's matching engine. */
public interface PmlModule extends FragmentHandler {
  /** The protocol tag that wrappers may use. A module ignores such a fragment if it gets one. */
  int WRAPPER_TAG = 15;

  /**
   * Sends a standard-mode message at once, with no request, if that can be done. Blocking and
   * non-blocking sends both try this first, so a wrapper that must see requests answers false.
   *
   * @param bytes the packed length: the count times the type's size
   * @return false if nothing was done, and the caller must use {@link #send}
   * @throws org.jmca.spi.MpiError if the buffer cannot be read
   */
  boolean trySend(
      Communicator comm, int dest, int tag, Object base, long offset, long bytes, TypeMap type);

  /** As {@link #trySend}, for a message with a {@linkplain Transfer#signature() signature}. */
  default boolean trySendSigned(
      Communicator comm,
      int dest,
      int tag,
      long signature,
      Object base,
      long offset,
      long bytes,
      TypeMap type) {
    return false;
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

  /** The queues and transfers as they are now. Nothing changes. */
  PmlState snapshot();

  /** Gives up all state and stops polling. No other call follows. */
  PmlState handOver();

  /** Goes on where a predecessor stopped. No other call comes first. */
  void takeOver(PmlState state);
}
