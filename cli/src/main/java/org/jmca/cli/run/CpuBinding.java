package org.jmca.cli.run;

import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import org.jmca.cli.command.CommandFailure;
import org.jmca.cli.command.Options;
import org.jmca.support.wire.RecordCodec;

/**
 * What a {@link Placement} means for the processors of one host. Each helper gets it.
 *
 * @param bindUnits the unit that ranks are bound to, or none
 */
record CpuBinding(
    CpuUnit core,
    CpuUnit mapUnit,
    List<CpuUnit> bindUnits,
    int ranksPerUnit,
    int coresPerRank,
    String cpuList) {
  static CpuBinding decode(byte[] bytes) throws IOException {
    return RecordCodec.decode(bytes, CpuBinding.class);
  }

  byte[] encode() {
    return RecordCodec.encode(this, CpuBinding.class);
  }

  /** Whether the ranks for each host depend on how its processors are laid out. */
  boolean countsMapUnits() {
    return ranksPerUnit > 0 && mapUnit != CpuUnit.NODE;
  }

  /** A container's CPU quota counts too, which only the JVM's figure reflects. */
  int cores() throws IOException {
    return Math.min(usable(core).size(), Runtime.getRuntime().availableProcessors());
  }

  int mapUnits() throws IOException {
    return countsMapUnits() ? usable(mapUnit).size() : 1;
  }

  /**
   * The CPUs of each rank of this host, as a list with commas; no entries if ranks are not bound.
   */
  List<String> bindings(int size) throws IOException {
    if (bindUnits.isEmpty()) {
      return cpuList.isEmpty()
          ? List.of()
          : Collections.nCopies(size, show(usable(CpuUnit.NODE).getFirst()));
    }
    CpuUnit bindUnit = bindUnits.getFirst();
    List<BitSet> domains = usable(mapUnit.compareTo(bindUnit) > 0 ? mapUnit : CpuUnit.NODE);
    List<BitSet> units = usable(bindUnit);
    int width = bindUnit.compareTo(CpuUnit.CORE) <= 0 ? coresPerRank : 1;
    int[] taken = new int[domains.size()];
    List<String> bindings = new ArrayList<>();
    for (int rank = 0; rank < size; rank++) {
      int domain = rank / Math.max(1, ranksPerUnit) % domains.size();
      List<BitSet> inside = units.stream().filter(domains.get(domain)::intersects).toList();
      BitSet cpus = new BitSet();
      for (int i = 0; i < Math.min(width, inside.size()); i++) {
        cpus.or(inside.get(taken[domain]++ % inside.size()));
      }
      bindings.add(show(cpus));
    }
    return bindings;
  }

  /**
   * The CPUs of a rank file's {@code 0-2,5} or {@code PACKAGE:CORES}, or several with semicolons.
   */
  String bindingOf(String slot) throws IOException {
    BitSet cpus = new BitSet();
    for (String part : slot.split(";", -1)) {
      int colon = part.indexOf(':');
      List<BitSet> domains =
          colon < 0
              ? CpuUnit.NODE.units()
              : chosen(part.substring(0, colon), CpuUnit.PACKAGE.units(), "packages");
      for (BitSet domain : domains) {
        chosen(
                part.substring(colon + 1),
                core.units().stream().filter(domain::intersects).toList(),
                "cores")
            .forEach(cpus::or);
      }
    }
    return show(cpus);
  }

  /** The units of a kind, cut down to the list of CPUs. */
  private List<BitSet> usable(CpuUnit kind) throws IOException {
    List<BitSet> units = kind.units();
    if (!cpuList.isEmpty()) {
      List<BitSet> cores = chosen(cpuList, core.units(), "cores");
      if (kind == core) {
        return cores;
      }
      BitSet allowed = new BitSet();
      cores.forEach(allowed::or);
      units.forEach(unit -> unit.and(allowed));
      units.removeIf(BitSet::isEmpty);
    }
    return units;
  }

  private static List<BitSet> chosen(String list, List<BitSet> units, String kind) {
    if (list.equals("*")) {
      return units;
    }
    List<BitSet> chosen = new ArrayList<>();
    for (String range : list.split(",", -1)) {
      String[] ends = range.split("-", 2);
      int first = Options.number("a list of " + kind, ends[0], 0);
      int last = Options.number("a list of " + kind, ends[ends.length - 1], first);
      if (last >= units.size()) {
        throw new CommandFailure(
            "the list "
                + list
                + " is past the "
                + kind
                + " that the job may use here, 0 to "
                + (units.size() - 1));
      }
      chosen.addAll(units.subList(first, last + 1));
    }
    return chosen;
  }

  private static String show(BitSet cpus) {
    return cpus.stream().mapToObj(Integer::toString).collect(Collectors.joining(","));
  }
}
