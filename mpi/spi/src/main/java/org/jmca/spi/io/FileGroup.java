package org.jmca.spi.io;

import java.lang.foreign.MemorySegment;
import org.jmca.spi.Communicator;
import org.osgi.annotation.versioning.ProviderType;

/** The members of one file. A module talks to them in its collective methods only. */
@ProviderType
public interface FileGroup {
  /** A communicator that nothing but this file uses. */
  Communicator comm();

  /** Collective: every member's numbers, by rank. All give equally many. */
  long[][] allGather(long... own);

  /** Collective: every member's bytes, by rank. */
  byte[][] allGatherBytes(byte[] own);

  /**
   * Sends one segment while it fills another; neither may be confined. Both ends of a transfer must
   * know its length, and an empty one does not take place.
   */
  void exchange(int destination, MemorySegment out, int source, MemorySegment in);
}
