package org.jmca.coll.ftagree;

import java.net.ProtocolException;
import java.util.BitSet;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.coll.Vote;
import org.jmca.support.wire.Decoder;
import org.jmca.support.wire.Encoder;

/**
 * What members say to each other.
 *
 * @param proposer the coordinator that has proposed the vote, or -1
 */
record Message(Kind kind, int proposer, Vote vote) {
  enum Kind {
    /** To the coordinator: the sender's own vote. It has accepted no proposal. */
    VOTE,
    /** From the coordinator. */
    PROPOSE,
    ACCEPT,
    /** From the coordinator: every living member has accepted. */
    COMMIT,
    /** To all: the proposer has died, and the sender has taken its proposal as the decision. */
    LEAVE
  }

  byte[] encode() {
    return new Encoder()
        .int32(kind.ordinal())
        .int32(proposer)
        .int64(vote.flags())
        .int64(vote.token())
        .bytes(vote.failed().toByteArray())
        .bytes(vote.acknowledged().toByteArray())
        .toBytes();
  }

  static Message decode(byte[] bytes) {
    try {
      Decoder in = new Decoder(bytes);
      return in.last(
          new Message(
              Kind.values()[in.int32()],
              in.int32(),
              new Vote(
                  in.int64(), in.int64(), BitSet.valueOf(in.bytes()), BitSet.valueOf(in.bytes()))));
    } catch (ProtocolException malformed) {
      throw new MpiError(ErrorClass.INTERN, "coll/ftagree got a malformed message", malformed);
    }
  }
}
