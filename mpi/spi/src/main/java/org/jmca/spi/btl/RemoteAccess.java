package org.jmca.spi.btl;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import org.jmca.spi.Peer;

/**
 * A transport's means to put, get and update in a peer's memory. It is used under the rank's lock.
 * A transport that has it wakes a sleeping rank now and then, since that may be watching its own
 * memory.
 */
public interface RemoteAccess {
  /** Memory that peers may access. */
  interface Exposure {
    /** What a peer needs for {@link RemoteAccess#attach}. */
    byte[] handle();

    /** Ends it, once no access is under way or will come. */
    void withdraw();

    /**
     * Ends it after peers have had time to hear that they must stop. A refused access may cost its
     * connection.
     */
    void withdrawSoon();
  }

  /**
   * Opens native memory, of at least one byte, to peers.
   *
   * @param owner keeps the memory valid. The transport closes it when the exposure ends, or if this
   *     throws
   */
  Exposure expose(MemorySegment memory, AutoCloseable owner) throws IOException;

  /** The memory that a peer, or this rank, has exposed. It does not wait for the peer. */
  RemoteMemory attach(Peer peer, byte[] handle) throws IOException;
}
