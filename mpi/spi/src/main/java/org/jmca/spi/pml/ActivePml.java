package org.jmca.spi.pml;

import org.jmca.spi.Communicator;
import org.osgi.annotation.versioning.ProviderType;

/** The pml that a rank uses now. A swap replaces it, so ask anew each time, under the lock. */
@ProviderType
public interface ActivePml {
  PmlModule module();

  /** Its channel to a rank of the remote group. */
  default Channel channel(Communicator comm, int rank) {
    return module().bind(comm, rank);
  }
}
