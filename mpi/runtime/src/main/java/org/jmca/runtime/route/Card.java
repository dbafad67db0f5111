package org.jmca.runtime.route;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jmca.base.Identity;
import org.jspecify.annotations.Nullable;

/**
 * What a rank publishes so that peers can talk to it.
 *
 * @param pml the {@linkplain #protocol protocol} of its pml
 * @param control the address of its control channel
 * @param bell its doorbell's address, or empty
 * @param transports each btl module's address, in base 64, by its protocol
 */
public record Card(String pml, String control, String bell, Map<String, String> transports) {

  /** A component's name with its wire version. Only equal ones talk. */
  public static String protocol(Identity component) {
    return component + " (wire version " + component.wireVersion() + ")";
  }

  public byte @Nullable [] address(Identity transport) {
    String address = transports.get(protocol(transport));
    return address == null ? null : Base64.getDecoder().decode(address);
  }

  public Card withTransports(Map<String, String> others) {
    return new Card(pml, control, bell, others);
  }

  public byte[] encode() {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (DataOutputStream out = new DataOutputStream(bytes)) {
      out.writeUTF(pml);
      out.writeUTF(control);
      out.writeUTF(bell);
      out.writeByte(transports.size());
      for (Map.Entry<String, String> transport : transports.entrySet()) {
        out.writeUTF(transport.getKey());
        out.writeUTF(transport.getValue());
      }
    } catch (IOException tooLong) {
      throw new UncheckedIOException(tooLong);
    }
    return bytes.toByteArray();
  }

  public static Card decode(byte[] bytes) throws IOException {
    DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes));
    String pml = in.readUTF();
    String control = in.readUTF();
    String bell = in.readUTF();
    Map<String, String> transports = new LinkedHashMap<>();
    for (int left = in.readUnsignedByte(); left > 0; left--) {
      transports.put(in.readUTF(), in.readUTF());
    }
    return new Card(pml, control, bell, transports);
  }
}
