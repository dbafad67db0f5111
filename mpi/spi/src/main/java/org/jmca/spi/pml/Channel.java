package org.jmca.spi.pml;

import org.jmca.spi.Communicator;
import org.jmca.spi.datatype.TypeMap;

/**
 * The short way between this rank and one other of a communicator, with no request. It either does
 * all of a transfer or nothing, and the caller then uses a request. It is used under the rank's
 * lock.
 */
public interface Channel {
  /** What {@link #receive} returns while it is worth asking again. */
  int NOT_YET = -1;

  /** What it returns if only a request can get the message. */
  int DECLINED = -2;

  /** Declines everything. */
  Channel NONE =
      new Channel() {
        @Override
        public boolean send(
            int tag, long signature, Object base, long offset, long bytes, TypeMap type) {
          return false;
        }

        @Override
        public int receive(int tag, Object base, long offset, int room, int looks) {
          return DECLINED;
        }

        @Override
        public int receivedTag() {
          return Communicator.ANY_TAG;
        }

        @Override
        public long receivedSignature() {
          return 0;
        }
      };

  /**
   * Sends a standard-mode message, if it can leave at once and whole.
   *
   * @param signature see {@link Transfer#signature()}
   * @param base user memory, or a buffer that is {@linkplain Memory#plainSize plain}
   * @param bytes the packed length: the count times the type's size
   * @throws org.jmca.spi.MpiError if the buffer cannot be read
   */
  boolean send(int tag, long signature, Object base, long offset, long bytes, TypeMap type);

  /**
   * Receives the peer's next message into plain memory, if a receive posted now would match that
   * message and have room for it.
   *
   * @param tag may be {@code ANY_TAG}
   * @param looks how often it may look for a message that has not come
   * @return the message's length, {@link #NOT_YET} or {@link #DECLINED}
   */
  int receive(int tag, Object base, long offset, int room, int looks);

  /** Of the message that it has just received. */
  int receivedTag();

  /** Of the message that it has just received. */
  long receivedSignature();
}
