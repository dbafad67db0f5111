package org.jmca.spi.pml;

import org.jmca.spi.Communicator;
import org.jmca.spi.Request;
import org.jmca.spi.datatype.Rows;
import org.jmca.spi.datatype.TypeMap;

/** What a send and a receive share: an envelope, a buffer, and how far the bytes have got. */
public abstract sealed class Transfer extends Request permits SendRequest, ReceiveRequest {
  private static final byte[] NOTHING = {};

  // A transfer is reused, so that warm calls allocate nothing; prepare fills it before each use.
  @SuppressWarnings("NullAway.Init")
  private Communicator comm;

  private int rank;
  private int tag;
  private Object base = NOTHING;
  private long offset;
  private long bytes;
  private TypeMap type = TypeMap.BYTE;
  private long signature;
  private long ticket;
  private long position;
  private long end;

  Transfer() {}

  final void address(Communicator newComm, int newRank, int newTag) {
    comm = newComm;
    rank = newRank;
    tag = newTag;
    signature = 0;
    ticket = 0;
    position = 0;
    end = 0;
    rearm();
  }

  final void buffer(Object newBase, long newOffset, long newBytes, TypeMap newType) {
    base = newBase;
    offset = newOffset;
    bytes = newBytes;
    type = newType;
  }

  /** A tag as a message to the user has it. The library's own tags would tell them nothing. */
  static String describe(int tag) {
    if (tag < Communicator.ANY_TAG) {
      return "for a collective";
    }
    return tag == Communicator.ANY_TAG ? "with any tag" : "with tag " + tag;
  }

  /** Lets go of the buffer, for an owner that keeps the completed request for reuse. */
  public final void forgetBuffer() {
    base = NOTHING;
  }

  public final Communicator comm() {
    return comm;
  }

  /** The destination, or the source that was asked for. */
  public final int rank() {
    return rank;
  }

  /** The index of the peer at the other end, for a send or a receive that has matched. */
  public final int peer() {
    return comm.remote()
        .peer(this instanceof ReceiveRequest receive ? receive.matchedSource() : rank);
  }

  /** The tag to send, or the one that was asked for. */
  public final int tag() {
    return tag;
  }

  public final Object base() {
    return base;
  }

  public final long offset() {
    return offset;
  }

  /** The packed length of the message to send, or the most that can be received. */
  public final long bytes() {
    return bytes;
  }

  public final TypeMap type() {
    return type;
  }

  /**
   * Of a send, what travels beside its envelope; of a receive, what it expects there. A
   * collective's transfers have one, and so do sends that say what they hold: {@linkplain
   * Rows#shapeOf rows}, objects and those of the MPJ facade. It plays no part in matching.
   */
  public final long signature() {
    return signature;
  }

  /** After {@code prepare}, which resets it. */
  public final void sign(long newSignature) {
    signature = newSignature;
  }

  /** The sender's number for a message whose bytes wait to be asked for; 0 for any other. */
  public final long ticket() {
    return ticket;
  }

  public final void ticket(long newTicket) {
    ticket = newTicket;
  }

  /** How many packed bytes have moved. */
  public final long position() {
    return position;
  }

  public final void advance(long moved) {
    position += moved;
  }

  /** How many packed bytes will move, once matched: fewer than were sent if the buffer is short. */
  public final long end() {
    return end;
  }

  public final void end(long newEnd) {
    end = newEnd;
  }
}
