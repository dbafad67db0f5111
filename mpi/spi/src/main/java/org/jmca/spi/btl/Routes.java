package org.jmca.spi.btl;

import org.jmca.spi.PeerId;
import org.osgi.annotation.versioning.ProviderType;

/** A rank's routes. Each is made on first use, and connected on first send. Any thread may ask. */
@ProviderType
public interface Routes {
  /** The route to and from the peer with this {@linkplain org.jmca.spi.Peer#index index}. */
  Route route(int peerIndex);

  /** The same, for a peer that has introduced itself. */
  Route route(PeerId peer);
}
