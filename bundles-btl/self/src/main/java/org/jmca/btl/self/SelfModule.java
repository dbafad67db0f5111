package org.jmca.btl.self;

import org.jmca.spi.Peer;
import org.jmca.spi.RankView;
import org.jmca.spi.btl.BtlEndpoint;
import org.jmca.spi.btl.BtlModule;
import org.jmca.spi.btl.Routes;
import org.jspecify.annotations.Nullable;

/** Reaches this rank alone. Its queue is made when the rank first sends to itself. */
final class SelfModule implements BtlModule {
  private final RankView rank;
  private final Routes routes;
  private final boolean guarded;
  private final int eagerLimit;
  private final int maxSendSize;
  private volatile @Nullable Loopback loopback;

  SelfModule(RankView rank, Routes routes, boolean guarded, int eagerLimit, int maxSendSize) {
    this.rank = rank;
    this.routes = routes;
    this.guarded = guarded;
    this.eagerLimit = eagerLimit;
    this.maxSendSize = maxSendSize;
  }

  @Override
  public byte[] address() {
    return new byte[0];
  }

  @Override
  public void start() {
    // The queue asks to be polled while it holds something.
  }

  @Override
  public boolean reaches(Peer peer, byte[] address) {
    return peer.self();
  }

  @Override
  public BtlEndpoint connect(Peer peer, byte[] address) {
    Loopback queue = loopback;
    if (queue == null) {
      queue =
          new Loopback(
              rank.progress(), routes.route(peer.index()), eagerLimit, maxSendSize, guarded);
      loopback = queue;
    }
    return queue;
  }

  @Override
  public void stop() {
    Loopback queue = loopback;
    if (queue != null) {
      rank.progress().deactivate(queue);
    }
  }
}
