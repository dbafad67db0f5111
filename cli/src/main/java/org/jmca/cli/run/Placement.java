package org.jmca.cli.run;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jmca.cli.command.CommandFailure;
import org.jmca.cli.command.Options;
import org.jmca.support.wire.RecordCodec;
import org.jspecify.annotations.Nullable;

/**
 * What {@code --map-by}, {@code --bind-to} and their kin ask for, and what that means on one host.
 */
final class Placement {
  /** How ranks are dealt out to hosts. */
  enum Spread {
    /** Each host is filled in turn. */
    BY_SLOT,
    /** One to each host, round and round. */
    BY_NODE,
    /** One to each mention of a host. */
    SEQUENTIAL
  }

  /** What another host needs to know. */
  private record OnHost(
      CpuUnit core,
      CpuUnit mapUnit,
      List<CpuUnit> bindUnit,
      int ranksPerUnit,
      int coresPerRank,
      String cpuList) {}

  private static final String MODIFIERS =
      "pe pe-list file ordered hwtcpus corecpus nolocal oversubscribe nooversubscribe span inherit noinherit";
  private static final List<String> MODIFIERS_WITHOUT_EFFECT =
      List.of(
          "",
          "nooversubscribe",
          "span",
          "inherit",
          "noinherit",
          "corecpus",
          "display",
          "display-devel");

  Spread spread = Spread.BY_SLOT;

  /** Null to number the ranks as they were dealt out. */
  @Nullable Spread numbering;

  @Nullable RankFile rankFile;
  boolean avoidsThisHost;
  boolean passesMaxSlots;

  private CpuUnit core = CpuUnit.CORE;
  private CpuUnit mapUnit = CpuUnit.CORE;
  private @Nullable CpuUnit bindUnit;
  private int ranksPerUnit;
  private int coresPerRank = 1;
  private String cpuList = "";

  static Placement decode(byte[] bytes) throws IOException {
    OnHost told = RecordCodec.decode(bytes, OnHost.class);
    Placement placement = new Placement();
    placement.core = told.core();
    placement.mapUnit = told.mapUnit();
    placement.bindUnit = told.bindUnit().isEmpty() ? null : told.bindUnit().getFirst();
    placement.ranksPerUnit = told.ranksPerUnit();
    placement.coresPerRank = told.coresPerRank();
    placement.cpuList = told.cpuList();
    return placement;
  }

  byte[] encode() {
    return RecordCodec.encode(
        new OnHost(
            core,
            mapUnit,
            bindUnit == null ? List.of() : List.of(bindUnit),
            ranksPerUnit,
            coresPerRank,
            cpuList),
        OnHost.class);
  }

  /** Reads {@code UNIT} or {@code ppr:N:UNIT}, and the modifiers after it. */
  void mapBy(String text) throws IOException {
    // A comma before a digit is within a list of CPUs.
    List<String> parts = new ArrayList<>(List.of(text.split(":|,(?!\\d)", -1)));
    String policy =
        parts.getFirst().contains("=")
            ? ""
            : Directives.complete(parts.removeFirst(), CpuUnit.NAMES + " ppr seq rankfile");
    switch (policy) {
      case "ppr" -> {
        if (parts.size() < 2) {
          throw new CommandFailure("--map-by ppr takes a count and a unit, as in ppr:2:node");
        }
        ranksPerUnit = Options.number("--map-by ppr", parts.removeFirst(), 1);
        mapUnit = CpuUnit.named(parts.removeFirst(), "--map-by");
      }
      case "seq" -> spread = Spread.SEQUENTIAL;
      case "", "rankfile" -> {}
      default -> {
        mapUnit = CpuUnit.named(policy, "--map-by");
        spread = policy.equals("node") ? Spread.BY_NODE : Spread.BY_SLOT;
      }
    }
    for (String modifier : parts) {
      modify(modifier, policy);
    }
    if (policy.equals("rankfile") && rankFile == null) {
      throw new CommandFailure("--map-by rankfile needs its file, as in rankfile:file=ranks");
    }
  }

  void rankBy(String text) {
    String policy = Directives.complete(text.split(":", -1)[0], "slot node fill span");
    numbering = policy.equals("node") ? Spread.BY_NODE : Spread.BY_SLOT;
  }

  /** Qualifiers such as {@code overload-allowed} only lift checks that we do not make. */
  void bindTo(String text) {
    String name = Directives.complete(text.split(":", -1)[0], CpuUnit.NAMES + " none");
    if (name.equals("cpu-list") || name.equals("cpulist")) {
      bindUnit = text.toLowerCase(Locale.ROOT).contains("ordered") ? CpuUnit.CORE : null;
    } else {
      bindUnit = name.equals("none") || name.isEmpty() ? null : CpuUnit.named(name, "--bind-to");
    }
  }

  /** Keeps the job to these cores of each host, which are counted from 0. */
  void useOnly(String list) {
    cpuList = list;
  }

  void countHardwareThreads() {
    core = CpuUnit.HWTHREAD;
  }

  int ranksPerUnit() {
    return ranksPerUnit;
  }

  int coresPerRank() {
    return coresPerRank;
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
    if (bindUnit == null) {
      return cpuList.isEmpty()
          ? List.of()
          : Collections.nCopies(size, show(usable(CpuUnit.NODE).getFirst()));
    }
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

  private void modify(String typed, String policy) throws IOException {
    String modifier = Directives.complete(typed, MODIFIERS);
    String value = typed.substring(typed.indexOf('=') + 1);
    if (modifier.startsWith("pe=")) {
      coresPerRank = Options.number("--map-by pe", value, 1);
    } else if (modifier.startsWith("pe-list=")) {
      useOnly(value);
    } else if (modifier.startsWith("file=") && policy.equals("rankfile")) {
      rankFile = RankFile.read(Path.of(value));
    } else if (modifier.startsWith("file=")) {
      throw new CommandFailure(
          "--map-by takes file= only for rankfile. For seq, give --hostfile " + value);
    } else if (modifier.equals("ordered")) {
      bindUnit = CpuUnit.CORE;
    } else if (modifier.equals("hwtcpus")) {
      countHardwareThreads();
    } else if (modifier.equals("nolocal")) {
      avoidsThisHost = true;
    } else if (modifier.equals("oversubscribe")) {
      passesMaxSlots = true;
    } else if (!MODIFIERS_WITHOUT_EFFECT.contains(modifier)) {
      throw new CommandFailure("--map-by does not know the modifier '" + modifier + "'");
    }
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
