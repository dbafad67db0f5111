package org.jmca.cli.run;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jmca.cli.command.CommandFailure;
import org.jmca.cli.command.Options;
import org.jspecify.annotations.Nullable;

/** What {@code --map-by}, {@code --bind-to} and their kin ask for. */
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

  CpuBinding binding() {
    List<CpuUnit> bindUnits = bindUnit == null ? List.of() : List.of(bindUnit);
    return new CpuBinding(core, mapUnit, bindUnits, ranksPerUnit, coresPerRank, cpuList);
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
}
