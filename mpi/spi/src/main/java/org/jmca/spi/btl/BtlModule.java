package org.jmca.spi.btl;

import java.io.IOException;
import org.jmca.spi.Peer;
import org.jspecify.annotations.Nullable;

/** One rank's instance of a transport. */
public interface BtlModule {
  /** What peers need in order to connect. Keep it short: launchers carry it. */
  byte[] address();

  /** Under the lock, once: from now on the module may be polled and deliver fragments. */
  void start();

  /** Whether this kind of transport could reach the peer. It opens nothing. */
  boolean reaches(Peer peer, byte[] address);

  /**
   * Opens the way to a peer that it {@linkplain #reaches reaches}. It runs on the service thread,
   * outside the lock and beside polls, and must not wait for the peer. It is called again for a
   * peer whose route has been away on another transport.
   *
   * @throws IOException if it cannot be done after all; the next transport is then tried, with a
   *     warning
   * @throws org.jmca.base.NotAvailableException to the same end, with no warning but its own
   */
  BtlEndpoint connect(Peer peer, byte[] address) throws IOException;

  /**
   * Under the lock: frees what is kept for a peer of another job, or one that has died, in both
   * directions. Nothing is under way, and the peer does the same before either sends again, unless
   * it has ended. The peer's endpoints are not used again, but {@link #connect} may be called for a
   * new one.
   */
  default void release(Peer peer) {}

  /** Null unless it can reach the memory of the peers that it {@linkplain #reaches reaches}. */
  default @Nullable RemoteAccess remoteAccess() {
    return null;
  }

  /** Under the lock, before the scope closes: stop polling and deliver nothing more. */
  void stop();
}
