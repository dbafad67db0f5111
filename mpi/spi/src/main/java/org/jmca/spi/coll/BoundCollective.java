package org.jmca.spi.coll;

import org.jmca.spi.datatype.TypeMap;
import org.jmca.spi.op.Predefined;

/**
 * A module's short way through one blocking function, with no {@link Call} and no {@link Schedule}.
 * It is offered calls on an intracommunicator whose blocks are all alike, have no gaps, and lie at
 * the start of {@linkplain Memory#plainSize plain} buffers.
 */
public interface BoundCollective {
  /** The most bytes in a block of a call that it takes. */
  int longest();

  /**
   * Under the lock: runs a checked call, if it can do so at once and without a fault. Otherwise it
   * leaves the output untouched and answers false. The same call is then tried again or planned as
   * usual, unless a swap comes between, and the module goes on from whatever it has told other
   * members.
   *
   * @param signature the call's {@link CallSignature}
   * @param input may be the output. Where this rank has no use for either, it may be anything
   * @param bytes the length of one block
   * @param looks how often it may look for members that have not arrived
   */
  boolean tryCall(
      long signature,
      int root,
      Object input,
      Object output,
      int bytes,
      TypeMap type,
      Predefined op,
      int looks);
}
