package org.jmca.runtime.request;

import static java.util.Objects.requireNonNull;

import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.function.Function;
import org.jmca.spi.Communicator;
import org.jmca.spi.MpiError;
import org.jmca.spi.datatype.TypeMap;
import org.jmca.spi.pml.Arrival;
import org.jmca.spi.pml.Envelope;
import org.jmca.spi.pml.PmlModule;
import org.jmca.spi.pml.ReceiveRequest;
import org.jspecify.annotations.Nullable;

/**
 * The messages that a matched probe has taken, while their senders still have the bytes. Such a
 * sender can no longer take its message back. The rank's lock guards it.
 */
public final class ProbedMessages {
  private static final byte[] NO_ROOM = {};

  private final IdentityHashMap<Arrival, Communicator> held = new IdentityHashMap<>();
  private final Map<Arrival, MpiError> released = new WeakHashMap<>();

  /** Lets the senders go on whose communicator has an error. Their messages are lost. */
  public void release(Function<Communicator, @Nullable MpiError> errorOf, PmlModule pml) {
    for (Arrival message : List.copyOf(held.keySet())) {
      Communicator comm = requireNonNull(held.get(message));
      MpiError error = errorOf.apply(comm);
      if (error != null) {
        held.remove(message);
        released.put(message, error);
        ReceiveRequest discarding = new ReceiveRequest();
        Envelope envelope = message.envelope();
        discarding.prepare(comm, envelope.source(), envelope.tag(), NO_ROOM, 0, 0, TypeMap.BYTE);
        pml.receive(discarding, message);
      }
    }
  }

  void add(Arrival message, Communicator comm) {
    if (message.payload() == null) {
      held.put(message, comm);
    }
  }

  /** For its receive: why it cannot be had, or else null. */
  @Nullable MpiError remove(Arrival message) {
    return message.payload() != null || held.remove(message) != null
        ? null
        : released.remove(message);
  }
}
