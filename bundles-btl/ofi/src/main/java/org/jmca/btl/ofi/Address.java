package org.jmca.btl.ofi;

import java.net.ProtocolException;
import java.security.SecureRandom;
import org.jmca.spi.Peer;
import org.jmca.support.wire.Decoder;
import org.jmca.support.wire.Encoder;

/**
 * What a module tells its peers.
 *
 * @param secret what a first message must show, as anybody can reach an endpoint
 * @param room the longest fragment that it can receive
 */
@SuppressWarnings("ArrayRecordComponent") // never compared
record Address(String provider, boolean forOtherHosts, long secret, int room, byte[] name) {
  static long newSecret() {
    return new SecureRandom().nextLong();
  }

  static Address decode(Decoder in) throws ProtocolException {
    return new Address(in.text(), in.flag(), in.int64(), in.int32(), in.bytes());
  }

  Encoder encode() {
    return new Encoder().text(provider).flag(forOtherHosts).int64(secret).int32(room).bytes(name);
  }

  boolean reaches(Address other, Peer peer) {
    return provider.equals(other.provider)
        && (peer.sameHost() || (forOtherHosts && other.forOtherHosts));
  }
}
