package org.jmca.support.net;

import java.net.InetAddress;
import java.util.Optional;

/** An address, and how many of its leading bits name its network. */
public record Subnet(InetAddress address, int bits) {
  /** Reads {@code 10.1.0.0/16}, {@code fd00::/8} or a single address. It asks no name server. */
  public static Optional<Subnet> parse(String text) {
    String[] parts = text.split("/", 2);
    try {
      InetAddress address = InetAddress.ofLiteral(parts[0]);
      int all = Byte.SIZE * address.getAddress().length;
      int bits = parts.length == 1 ? all : Integer.parseInt(parts[1]);
      return bits >= 0 && bits <= all ? Optional.of(new Subnet(address, bits)) : Optional.empty();
    } catch (IllegalArgumentException _) {
      return Optional.empty();
    }
  }

  public boolean contains(InetAddress other) {
    byte[] own = address.getAddress();
    byte[] theirs = other.getAddress();
    if (own.length != theirs.length) {
      return false;
    }
    for (int bit = 0; bit < bits; bit++) {
      if (((own[bit / Byte.SIZE] ^ theirs[bit / Byte.SIZE]) & (0x80 >> bit % Byte.SIZE)) != 0) {
        return false;
      }
    }
    return true;
  }

  @Override
  public String toString() {
    return address.getHostAddress() + "/" + bits;
  }
}
