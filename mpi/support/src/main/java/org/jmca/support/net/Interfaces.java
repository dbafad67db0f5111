package org.jmca.support.net;

import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.InterfaceAddress;
import java.net.NetworkInterface;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/**
 * Chooses among a host's addresses.
 *
 * @param include names and blocks; if empty, all that {@code exclude} does not name
 * @param disabledFamily 4, 6, or 0 for neither
 */
public record Interfaces(List<String> include, List<String> exclude, int disabledFamily) {
  /** The most addresses that a rank listens on. */
  public static final int MOST = 16;

  /** The default of {@code btl_tcp_if_exclude}. */
  public static final String USUALLY_EXCLUDED = "127.0.0.1/8,sppp";

  /** One address of an interface that is up. */
  public record Local(String name, Subnet subnet) {
    InetAddress address() {
      return subnet.address();
    }

    int family() {
      return address() instanceof Inet4Address ? 4 : 6;
    }

    boolean isIn(List<String> entries) {
      return entries.stream()
          .anyMatch(
              entry ->
                  entry.equals(name)
                      || Subnet.parse(entry).filter(net -> net.contains(address())).isPresent());
    }

    @Override
    public String toString() {
      return name + " " + subnet;
    }
  }

  /** Whether each entry is a block, or could be an interface's name. */
  public static boolean areWellFormed(List<String> entries) {
    for (String entry : entries) {
      if (entry.indexOf('/') >= 0 ? Subnet.parse(entry).isEmpty() : entry.indexOf(' ') >= 0) {
        return false;
      }
    }
    return true;
  }

  /** IPv4 comes first. Link-local IPv6 is left out, as it needs the name of the peer's device. */
  public static List<Local> ofThisHost() throws IOException {
    List<Local> found = new ArrayList<>();
    for (NetworkInterface device : Collections.list(NetworkInterface.getNetworkInterfaces())) {
      for (InterfaceAddress each : device.getInterfaceAddresses()) {
        InetAddress bare = InetAddress.getByAddress(each.getAddress().getAddress());
        if (device.isUp() && (bare instanceof Inet4Address || !bare.isLinkLocalAddress())) {
          found.add(new Local(device.getName(), new Subnet(bare, each.getNetworkPrefixLength())));
        }
      }
    }
    found.sort(Comparator.comparingInt(Local::family).thenComparing(Local::name));
    return found;
  }

  /**
   * Where to listen. Loopback serves a job on one host, and a job whose "hosts" have nothing else.
   *
   * @throws IOException if the parameters leave nothing
   */
  public List<Subnet> choose(List<Local> all, boolean spansHosts) throws IOException {
    List<Local> enabled = all.stream().filter(local -> local.family() != disabledFamily).toList();
    List<Local> chosen = enabled.stream().filter(this::allows).toList();
    if (chosen.isEmpty() && !include.isEmpty()) {
      throw new IOException(
          "btl_tcp_if_include is %s, but the host has only %s"
              .formatted(String.join(",", include), enabled));
    }
    if (spansHosts && !chosen.isEmpty()) {
      return chosen.stream().limit(MOST).map(Local::subnet).toList();
    }
    for (List<Local> some : List.of(chosen, enabled)) {
      for (Local local : some) {
        if (local.address().isLoopbackAddress()) {
          return List.of(local.subnet());
        }
      }
    }
    throw new IOException("the host has no loopback address among " + enabled);
  }

  /** The addresses at which other hosts may call. There may be none. */
  public List<InetAddress> beyondLoopback(List<Local> all) {
    return all.stream()
        .filter(this::allows)
        .map(Local::address)
        .filter(address -> !address.isLoopbackAddress())
        .distinct()
        .limit(MOST)
        .toList();
  }

  /**
   * Orders the places of another host's rank: those on our networks first, and last those that are
   * ours too, such as the bridge that every host with containers has.
   */
  public static List<InetSocketAddress> likeliestFirst(
      List<InetSocketAddress> places, List<Subnet> own) {
    return places.stream()
        .sorted(Comparator.comparingInt(place -> distance(place.getAddress(), own)))
        .toList();
  }

  private static int distance(InetAddress address, List<Subnet> own) {
    if (own.stream().anyMatch(subnet -> subnet.address().equals(address))) {
      return 2;
    }
    return own.stream().anyMatch(subnet -> subnet.contains(address)) ? 0 : 1;
  }

  private boolean allows(Local local) {
    return include.isEmpty()
        ? !local.isIn(exclude) && !local.address().isLoopbackAddress()
        : local.isIn(include);
  }
}
