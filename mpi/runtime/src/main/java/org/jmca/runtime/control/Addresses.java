package org.jmca.runtime.control;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Where a rank listens, as it is published: a port, then its host's addresses, with blanks. */
final class Addresses {
  private static final int MOST = 16;

  private Addresses() {}

  static String publish(int port, boolean spansHosts) throws IOException {
    List<String> words = new ArrayList<>(List.of(Integer.toString(port)));
    if (spansHosts) {
      for (NetworkInterface device : Collections.list(NetworkInterface.getNetworkInterfaces())) {
        for (InetAddress address : Collections.list(device.getInetAddresses())) {
          boolean routable = !address.isLoopbackAddress() && !address.isLinkLocalAddress();
          if (routable && device.isUp() && words.size() <= MOST) {
            // From its bytes, since the name of this host's interface means nothing to a peer.
            words.add(InetAddress.getByAddress(address.getAddress()).getHostAddress());
          }
        }
      }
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
      for (int i = 1; i < words.length && i <= MOST; i++) {
        addresses.add(new InetSocketAddress(InetAddress.ofLiteral(words[i]), port));
      }
      return addresses;
    } catch (IllegalArgumentException failure) {
      throw new IOException("it has published the malformed address '" + published + "'", failure);
    }
  }
}
