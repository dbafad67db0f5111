package org.jmca.runtime.control;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import org.jmca.support.net.Interfaces;

/** Where a rank listens, as it is published: a port, then its host's addresses, with blanks. */
final class Addresses {

  private Addresses() {}

  static String publish(int port, List<InetAddress> addresses) {
    List<String> words = new ArrayList<>(List.of(Integer.toString(port)));
    for (InetAddress address : addresses) {
      words.add(address.getHostAddress());
    }
    return String.join(" ", words);
  }

  static List<InetSocketAddress> parse(String published, boolean sameHost) throws IOException {
    String[] words = published.split(" ", -1);
    try {
      int port = Integer.parseInt(words[0]);
      if (sameHost || words.length == 1) {
        return List.of(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
      }
      List<InetSocketAddress> addresses = new ArrayList<>();
      for (int i = 1; i < words.length && i <= Interfaces.MOST; i++) {
        addresses.add(new InetSocketAddress(InetAddress.ofLiteral(words[i]), port));
      }
      return addresses;
    } catch (IllegalArgumentException failure) {
      throw new IOException("it has published the malformed address '" + published + "'", failure);
    }
  }
}
