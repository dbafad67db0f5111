package org.jmca.cli.run;

import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jmca.cli.command.CommandFailure;
import org.jmca.cli.command.Options;
import org.jspecify.annotations.Nullable;

/** What {@code --map-by} and {@code --bind-to} mean on one host. */
final class Placement {
  private static final List<String> MODIFIERS_WITHOUT_EFFECT =
      List.of("", "oversubscribe", "nooversubscribe", "span", "inherit", "noinherit", "corecpus");

  private CpuUnit core = CpuUnit.CORE;
  private CpuUnit mapUnit = CpuUnit.CORE;
  private @Nullable CpuUnit bindUnit;
  private int ranksPerUnit;
  private int coresPerRank = 1;

  /** Reads {@code UNIT} or {@code ppr:N:UNIT}, and the modifiers after it. */
  void mapBy(String text) {
    List<String> parts = new ArrayList<>(List.of(text.toLowerCase(Locale.ROOT).split("[:,]", -1)));
    String policy = parts.removeFirst();
    if (policy.equals("ppr")) {
      if (parts.size() < 2) {
        throw new CommandFailure("--map-by ppr takes a count and a unit, as in ppr:2:node");
      }
      ranksPerUnit = Options.number("--map-by ppr", parts.removeFirst(), 1);
      mapUnit = CpuUnit.named(parts.removeFirst(), "--map-by");
    } else if (!policy.isEmpty() && !policy.equals("seq")) {
      mapUnit = CpuUnit.named(policy, "--map-by");
    }
    for (String modifier : parts) {
      if (modifier.startsWith("pe=")) {
        coresPerRank = Options.number("--map-by pe", modifier.substring("pe=".length()), 1);
      } else if (modifier.equals("hwtcpus")) {
        countHardwareThreads();
      } else if (modifier.equals("nolocal")) {
        throw new CommandFailure(
            "--map-by nolocal leaves no host: jmca run uses this machine only");
      } else if (!MODIFIERS_WITHOUT_EFFECT.contains(modifier)) {
        throw new CommandFailure("--map-by does not know the modifier '" + modifier + "'");
      }
    }
  }

  /** Qualifiers such as {@code overload-allowed} only lift checks that we do not make. */
  void bindTo(String text) {
    String name = text.split(":", -1)[0];
    bindUnit = name.equalsIgnoreCase("none") ? null : CpuUnit.named(name, "--bind-to");
  }

  void countHardwareThreads() {
    core = CpuUnit.HWTHREAD;
  }

  /** A container's CPU quota counts too, which only the JVM's figure reflects. */
  int cores() throws IOException {
    return Math.min(core.units().size(), Runtime.getRuntime().availableProcessors());
  }

  /** The number of ranks when {@code -n} gives none. */
  int defaultCount(int slots) throws IOException {
    return ranksPerUnit > 0
        ? (int) Math.min(Integer.MAX_VALUE, (long) ranksPerUnit * mapUnit.units().size())
        : Math.max(Math.min(slots, 1), slots / coresPerRank);
  }

  /** Each rank's CPUs as a list with commas; no entries if ranks are not bound. */
  List<String> bindings(int size) throws IOException {
    if (bindUnit == null) {
      return List.of();
    }
    List<BitSet> domains = (mapUnit.compareTo(bindUnit) > 0 ? mapUnit : CpuUnit.NODE).units();
    List<BitSet> units = bindUnit.units();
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
      bindings.add(cpus.stream().mapToObj(Integer::toString).collect(Collectors.joining(",")));
    }
    return bindings;
  }
}
