package org.jmca.cli.run;

import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jmca.base.TextFile;
import org.jmca.cli.command.CommandFailure;
import org.jmca.cli.command.LineWords;
import org.jmca.cli.command.Options;
import org.jmca.support.linux.Hosts;

/** The hosts of {@code --host} and {@code --hostfile}, with their slots. */
final class HostList {
  /** Stands for one slot for each core. */
  private static final int UNSTATED = -1;

  private static final Set<String> SLOT_KEYS = Set.of("slots", "cpu", "count");
  private static final Set<String> OTHER_KEYS = Set.of("max_slots", "max-slots", "port");

  private final Map<String, Integer> listed = new LinkedHashMap<>();
  private final Map<String, Integer> filed = new LinkedHashMap<>();

  /** Adds {@code a,b:4}. Each mention without a count is one slot. */
  void addList(String text) {
    for (String item : text.split(",", -1)) {
      add(listed, item.strip(), 1, "--host");
    }
  }

  /** Adds lines of the form {@code host [slots=N] [max_slots=M]}, or MPICH's {@code host:N}. */
  void addFile(Path file) throws IOException {
    int number = 0;
    for (String line : TextFile.lines(file, "host file", Options.MAX_FILE_MEBIBYTES)) {
      String where = file + ":" + ++number;
      String bare = line.split("#", -1)[0].replaceAll("\\h*+=\\h*+", "=");
      List<String> words = LineWords.split(bare, where);
      if (!words.isEmpty()) {
        add(filed, words.getFirst(), slotsIn(words.subList(1, words.size()), where), where);
      }
    }
    if (filed.isEmpty()) {
      throw new CommandFailure("the host file " + file + " names no host");
    }
  }

  void addAll(HostList other) {
    listed.putAll(other.listed);
    filed.putAll(other.filed);
  }

  boolean isEmpty() {
    return listed.isEmpty() && filed.isEmpty();
  }

  /** The slots of all hosts together. */
  int slots(int cores) {
    long total = 0;
    for (int slots : chosen().values()) {
      total += slots == UNSTATED ? cores : slots;
    }
    return (int) Math.min(total, Integer.MAX_VALUE);
  }

  /** The hosts that are not this machine. No name server is asked. */
  List<String> others() throws IOException {
    List<String> others = new ArrayList<>();
    for (String host : chosen().keySet()) {
      if (!isThisMachine(host)) {
        others.add(host);
      }
    }
    return others;
  }

  /** In the form that {@code --host} takes. */
  String asOption() {
    List<String> items = new ArrayList<>();
    chosen().forEach((host, slots) -> items.add(slots == UNSTATED ? host : host + ":" + slots));
    return String.join(",", items);
  }

  /** As with mpirun, a list picks from a file that is given with it. */
  private Map<String, Integer> chosen() {
    return listed.isEmpty() ? filed : listed;
  }

  private static int slotsIn(List<String> settings, String where) {
    int slots = UNSTATED;
    for (String setting : settings) {
      String[] pair = setting.split("=", 2);
      String key = pair[0].toLowerCase(Locale.ROOT);
      if (pair.length < 2 || !(SLOT_KEYS.contains(key) || OTHER_KEYS.contains(key))) {
        throw new CommandFailure(
            where + ": expected slots=N or max_slots=N after the host, not '" + setting + "'");
      }
      int value = Options.number(where + ": " + key, pair[1], 0);
      if (SLOT_KEYS.contains(key)) {
        slots = value;
      }
    }
    return slots;
  }

  private static void add(Map<String, Integer> hosts, String item, int slots, String where) {
    String host = item.substring(item.indexOf('@') + 1).toLowerCase(Locale.ROOT);
    int count = slots;
    int colon = host.lastIndexOf(':');
    if (colon > 0 && (colon == host.indexOf(':') || host.charAt(colon - 1) == ']')) {
      String stated = host.substring(colon + 1);
      count = stated.equals("*") ? UNSTATED : Options.number(where + ": the slot count", stated, 0);
      host = host.substring(0, colon);
    }
    if (!host.matches("[\\w.:%\\[\\]-]+")) {
      throw new CommandFailure(where + ": '" + item + "' is not a host name");
    }
    // Once a host is repeated, each bare mention counts as one slot.
    hosts.merge(
        host, count, (a, b) -> (int) Math.min(Integer.MAX_VALUE, (long) Math.abs(a) + Math.abs(b)));
  }

  private static boolean isThisMachine(String host) throws IOException {
    InetAddress address;
    try {
      address = InetAddress.ofLiteral(host);
    } catch (IllegalArgumentException _) {
      String own = Hosts.localName().toLowerCase(Locale.ROOT);
      return (host + ".").startsWith("localhost.")
          || (host + ".").startsWith(own + ".")
          || own.startsWith(host + ".");
    }
    return address.isLoopbackAddress() || NetworkInterface.getByInetAddress(address) != null;
  }
}
