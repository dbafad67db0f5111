package org.jmca.btl.tcp;

import java.net.ProtocolException;
import org.jmca.spi.PeerId;
import org.jmca.support.net.Protocol;
import org.jmca.support.wire.Decoder;
import org.jmca.support.wire.Encoder;

/**
 * What a caller says of itself in the handshake.
 *
 * @param sentinel whether the connection is to be one of the {@link Sentinels}
 * @param caller the {@linkplain Address#module number} of the module that calls
 * @param called that of the module that it means to reach
 */
record Hello(boolean sentinel, PeerId id, long caller, long called, String host) {
  static final int WIRE_VERSION = 4;

  static Protocol protocol(boolean encrypts) {
    return new Protocol(
        "jmca-btl-tcp/" + WIRE_VERSION,
        encrypts ? Protocol.Proof.CHALLENGE : Protocol.Proof.CHALLENGE_ONLY);
  }

  /** For the call that follows a sentinel's. */
  Hello forTraffic() {
    return new Hello(false, id, caller, called, host);
  }

  byte[] encode() {
    return new Encoder()
        .flag(sentinel)
        .text(id.job())
        .int32(id.rank())
        .int64(caller)
        .int64(called)
        .text(host)
        .toBytes();
  }

  static Hello decode(byte[] bytes) throws ProtocolException {
    Decoder in = new Decoder(bytes);
    return in.last(
        new Hello(in.flag(), new PeerId(in.text(), in.int32()), in.int64(), in.int64(), in.text()));
  }
}
