package org.jmca.cli.run;

import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.util.Locale;
import java.util.Map;
import org.jmca.spi.plm.RemoteHost;
import org.jmca.support.linux.Hosts;

/**
 * A host, and how many ranks it takes.
 *
 * @param slots or {@link #PER_CORE}
 * @param maxSlots or {@link #UNLIMITED}
 */
record HostSlots(RemoteHost host, int slots, int maxSlots) {
  static final int PER_CORE = -1;
  static final int UNLIMITED = Integer.MAX_VALUE;

  /** Stands for this machine under any of its names. */
  static final RemoteHost HERE = new RemoteHost("localhost", "", 0);

  static HostSlots of(String name, int slots) {
    return new HostSlots(new RemoteHost(name, "", 0), slots, UNLIMITED);
  }

  String name() {
    return host.name();
  }

  /** With no domain. */
  String shortName() {
    return name().toLowerCase(Locale.ROOT).split("\\.", 2)[0];
  }

  /** For a host that is named again. Each mention without a count is then one slot. */
  HostSlots plus(HostSlots again) {
    return new HostSlots(
        host, sum(Math.abs(slots), Math.abs(again.slots)), sum(maxSlots, again.maxSlots));
  }

  /** Whether two names mean one host: a short name stands for the full one. */
  boolean isNamed(String other) {
    String own = name().toLowerCase(Locale.ROOT);
    String its = other.toLowerCase(Locale.ROOT);
    return own.equals(its) || own.startsWith(its + ".") || its.startsWith(own + ".");
  }

  /** No name server is asked. */
  boolean isThisMachine(Map<String, String> environment) throws IOException {
    InetAddress address;
    try {
      address = InetAddress.ofLiteral(name());
    } catch (IllegalArgumentException _) {
      return isNamed("localhost")
          || isNamed(Hosts.localName().toLowerCase(Locale.ROOT))
          || name().equalsIgnoreCase(environment.get("SLURMD_NODENAME"));
    }
    return address.isLoopbackAddress() || NetworkInterface.getByInetAddress(address) != null;
  }

  static int sum(int one, int other) {
    return (int) Math.min(Integer.MAX_VALUE, (long) one + other);
  }
}
