package org.jmca.support.net;

import java.nio.channels.ByteChannel;
import java.nio.channels.SocketChannel;

/**
 * A connection after its handshake.
 *
 * @param socket for selectors and options
 * @param stream what to read and write: the socket, or an {@link EncryptedChannel} over it
 */
public record ProvenConnection(SocketChannel socket, ByteChannel stream) {
  public boolean isEncrypted() {
    return stream instanceof EncryptedChannel;
  }

  /** See {@link EncryptedChannel#hasUnread}. */
  public boolean hasUnread() {
    return stream instanceof EncryptedChannel encrypted && encrypted.hasUnread();
  }
}
