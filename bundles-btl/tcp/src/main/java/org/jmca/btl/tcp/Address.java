package org.jmca.btl.tcp;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jmca.support.net.Interfaces;

/**
 * What a module publishes, big-endian.
 *
 * <pre>
 * +----------+   +----------+---------------+--------+
 * | module 8 |   | length 1 | IP, 4 or 16   | port 2 |  up to 16 times
 * +----------+   +----------+---------------+--------+
 * </pre>
 *
 * @param module a random number. It tells the module from its successor, and from whatever has the
 *     same address in another network.
 */
record Address(long module, List<InetSocketAddress> places) {
  static final int MOST_PLACES = Interfaces.MOST;

  private static final int LONGEST = Long.BYTES + MOST_PLACES * (1 + 16 + Short.BYTES);

  byte[] encode() {
    ByteBuffer out = ByteBuffer.allocate(LONGEST).putLong(module);
    for (InetSocketAddress place : places) {
      byte[] ip = place.getAddress().getAddress();
      out.put((byte) ip.length).put(ip).putChar((char) place.getPort());
    }
    return Arrays.copyOf(out.array(), out.position());
  }

  static Address decode(byte[] bytes) throws IOException {
    try {
      ByteBuffer in = ByteBuffer.wrap(bytes);
      long module = in.getLong();
      List<InetSocketAddress> places = new ArrayList<>();
      do {
        if (places.size() == MOST_PLACES) {
          throw new IOException("it has published more than " + MOST_PLACES + " addresses");
        }
        byte[] ip = new byte[Byte.toUnsignedInt(in.get())];
        in.get(ip);
        places.add(new InetSocketAddress(InetAddress.getByAddress(ip), in.getChar()));
      } while (in.hasRemaining());
      return new Address(module, places);
    } catch (BufferUnderflowException cut) {
      throw new IOException("its published address is cut short", cut);
    }
  }

  static String show(InetSocketAddress place) {
    return place.getAddress().getHostAddress() + " port " + place.getPort();
  }
}
