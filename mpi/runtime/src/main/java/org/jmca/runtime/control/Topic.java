package org.jmca.runtime.control;

import java.net.ProtocolException;
import org.jmca.support.wire.RecordCodec;

/** A kind of request, with the types that it and its answer have: see {@link RecordCodec}. */
public record Topic<Q, A>(String name, Class<Q> request, Class<A> answer) {
  public byte[] encode(Q value) {
    return RecordCodec.encode(value, request);
  }

  /** The reply with its bytes decoded. A malformed answer counts as a refusal. */
  public Reply<A> decode(Reply<byte[]> reply) {
    try {
      return new Reply<>(reply.rank(), RecordCodec.decode(reply.orThrow(), answer), null);
    } catch (ControlException | ProtocolException refused) {
      return Reply.refused(reply.rank(), ControlException.reasonOf(refused));
    }
  }
}
