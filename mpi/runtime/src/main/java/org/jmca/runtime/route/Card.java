package org.jmca.runtime.route;

import java.net.ProtocolException;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jmca.base.Identity;
import org.jmca.support.wire.Decoder;
import org.jmca.support.wire.Encoder;
import org.jspecify.annotations.Nullable;

/**
 * What a rank publishes so that peers can talk to it.
 *
 * @param pml the {@linkplain #protocol protocol} of its pml
 * @param survives whether it goes on when a rank dies
 * @param control the address of its control channel
 * @param bell its doorbell's address, or empty
 * @param transports each btl module's address, in base 64, by its protocol
 */
public record Card(
    String pml, boolean survives, String control, String bell, Map<String, String> transports) {

  /** A component's name with its wire version. Only equal ones talk. */
  public static String protocol(Identity component) {
    return component + " (wire version " + component.wireVersion() + ")";
  }

  public byte @Nullable [] address(Identity transport) {
    String address = transports.get(protocol(transport));
    return address == null ? null : Base64.getDecoder().decode(address);
  }

  /** The same rank's, after a swap. */
  public Card with(String newPml, Map<String, String> newTransports) {
    return new Card(newPml, survives, control, bell, newTransports);
  }

  /** By hand, as every rank's start needs it. */
  public byte[] encode() {
    Encoder out =
        new Encoder().text(pml).flag(survives).text(control).text(bell).int32(transports.size());
    for (Map.Entry<String, String> transport : transports.entrySet()) {
      out.text(transport.getKey()).text(transport.getValue());
    }
    return out.toBytes();
  }

  public static Card decode(byte[] bytes) throws ProtocolException {
    Decoder in = new Decoder(bytes);
    Card card = new Card(in.text(), in.flag(), in.text(), in.text(), new LinkedHashMap<>());
    for (int left = in.count(); left > 0; left--) {
      card.transports.put(in.text(), in.text());
    }
    return in.last(card);
  }
}
