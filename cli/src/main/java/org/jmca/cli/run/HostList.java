package org.jmca.cli.run;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jmca.cli.command.CommandFailure;
import org.jmca.spi.plm.RemoteHost;
import org.jspecify.annotations.Nullable;

/** The hosts of {@code --host} and {@code --hostfile}, in the order of their mentions. */
final class HostList {
  private final List<HostSlots> listed = new ArrayList<>();
  private final List<HostSlots> filed = new ArrayList<>();
  private final List<String> excluded = new ArrayList<>();

  /** Adds {@code a,b:4}, or leaves out {@code !^a,b}. Each mention without a count is one slot. */
  void addList(String text) {
    boolean excludes = text.startsWith("!^");
    for (String item : text.substring(excludes ? 2 : 0).split(",", -1)) {
      HostSlots host = HostFile.item(item.strip(), 1, "--host");
      if (excludes) {
        excluded.add(host.name());
      } else {
        listed.add(host);
      }
    }
  }

  void addFile(Path file) throws IOException {
    filed.addAll(HostFile.read(file));
  }

  void addAll(HostList other) {
    listed.addAll(other.listed);
    filed.addAll(other.filed);
    excluded.addAll(other.excluded);
  }

  /** These hosts, as a list that picks from the file of this one. */
  HostList withList(List<HostSlots> hosts) {
    HostList list = new HostList();
    list.listed.addAll(hosts);
    list.filed.addAll(filed);
    return list;
  }

  boolean isEmpty() {
    return listed.isEmpty() && filed.isEmpty();
  }

  /**
   * Every mention that counts. As with mpirun, a list picks from a file that is given with it, and
   * either picks from an allocation. With none of them, the job has this machine.
   */
  List<HostSlots> mentions(List<HostSlots> allocation, Map<String, String> environment)
      throws IOException {
    List<HostSlots> given = pick(filed, allocation, true, environment);
    List<HostSlots> chosen =
        new ArrayList<>(pick(listed, given, !allocation.isEmpty(), environment));
    if (chosen.isEmpty()) {
      chosen.add(new HostSlots(HostSlots.HERE, HostSlots.PER_CORE, HostSlots.UNLIMITED));
    }
    chosen.removeIf(host -> excluded.stream().anyMatch(host::isNamed));
    return chosen;
  }

  /** One entry for each host, in the order of first mention. */
  static List<HostSlots> merged(List<HostSlots> mentions) {
    Map<String, HostSlots> byName = new LinkedHashMap<>();
    for (HostSlots mention : mentions) {
      HostSlots earlier = byName.get(mention.name());
      byName.put(mention.name(), earlier == null ? mention : earlier.plus(mention));
    }
    return List.copyOf(byName.values());
  }

  private static List<HostSlots> pick(
      List<HostSlots> wanted,
      List<HostSlots> offered,
      boolean isAllocation,
      Map<String, String> environment)
      throws IOException {
    if (wanted.isEmpty()) {
      return offered;
    }
    List<HostSlots> pool = merged(offered);
    Map<String, HostSlots> byName = new HashMap<>();
    for (HostSlots host : pool) {
      byName.put(host.name().toLowerCase(Locale.ROOT), host);
    }
    for (HostSlots host : pool) {
      byName.putIfAbsent(host.shortName(), host);
    }
    Map<String, Integer> mentions = new HashMap<>();
    for (HostSlots host : wanted) {
      mentions.put(host.name(), mentions.getOrDefault(host.name(), 0) + 1);
    }
    List<HostSlots> picked = new ArrayList<>();
    for (HostSlots host : wanted) {
      HostSlots found = find(host, pool, byName);
      if (found != null) {
        RemoteHost login =
            host.host().user().isEmpty() && host.host().port() == 0
                ? found.host()
                : new RemoteHost(found.name(), host.host().user(), host.host().port());
        boolean takesSlots =
            host.slots() == HostSlots.PER_CORE && mentions.getOrDefault(host.name(), 0) == 1;
        picked.add(
            new HostSlots(
                login,
                takesSlots ? found.slots() : host.slots(),
                Math.min(host.maxSlots(), found.maxSlots())));
      } else if (host.name().startsWith("+")) {
        throw new CommandFailure(
            host.name()
                + " counts among the hosts of an allocation or a host file, and there are "
                + pool.size());
      } else if (isAllocation && !pool.isEmpty() && !host.isThisMachine(environment)) {
        throw new CommandFailure(
            "the host "
                + host.name()
                + " is outside the allocation, which starts with "
                + pool.getFirst().name());
      } else {
        picked.add(host);
      }
    }
    return picked;
  }

  private static @Nullable HostSlots find(
      HostSlots host, List<HostSlots> pool, Map<String, HostSlots> byName) {
    if (host.name().startsWith("+n")) {
      int index = Integer.parseInt(host.name().substring(2));
      return index < pool.size() ? pool.get(index) : null;
    }
    HostSlots likely = byName.getOrDefault(host.name(), byName.get(host.shortName()));
    return likely != null && likely.isNamed(host.name()) ? likely : null;
  }
}
