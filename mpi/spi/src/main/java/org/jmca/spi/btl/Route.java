package org.jmca.spi.btl;

import org.jmca.spi.Peer;
import org.jmca.spi.datatype.ModuleMemory;
import org.osgi.annotation.versioning.ProviderType;

/**
 * The first-in, first-out way to and from one peer, whichever transports carry it now. As an
 * endpoint it is also full while it connects and while a swap has paused it, and its limits may
 * change whenever the lock has been given up. It is used under the rank's lock.
 */
@ProviderType
public interface Route extends BtlEndpoint, Inlet {
  /** The number of protocol tags. The pml has those below 16, and one-sided windows the next 16. */
  int TAGS = 64;

  Peer peer();

  /** Whether a claim can succeed now. If not, the route sets about connecting. */
  boolean isOpen();

  /**
   * For transports: hands an arrived fragment to the handler of its tag. Returns whether the same
   * poll should deliver this peer's next fragment too, if that is there.
   */
  boolean deliver(int tag, ModuleMemory data, long offset, int length);

  /** For transports: see {@link FragmentHandler#findLanding}. */
  default boolean findLanding(int tag, int length, Landing place) {
    return false;
  }

  /** For transports: lets receives look at this connection while the peer's fragments use it. */
  void offer(Inlet inlet);

  /** For transports: takes an offer back, unless another has replaced it. */
  void withdraw(Inlet inlet);
}
