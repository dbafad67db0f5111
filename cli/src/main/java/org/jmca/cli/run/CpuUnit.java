package org.jmca.cli.run;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jmca.cli.command.CommandFailure;
import org.jmca.support.linux.CpuLists;

/** A level of this machine's processors, as Linux describes them. */
enum CpuUnit {
  HWTHREAD,
  CORE,
  NUMA,
  PACKAGE,
  NODE;

  static final String NAMES =
      "hwthread core slot l1cache l2cache l3cache numa package socket node board";

  /** Takes mpirun's names. A cache counts as the unit that usually owns it. */
  static CpuUnit named(String name, String option) {
    return switch (Directives.complete(name, NAMES)) {
      case "hwthread" -> HWTHREAD;
      case "core", "slot", "l1cache", "l2cache" -> CORE;
      case "numa" -> NUMA;
      case "package", "socket", "l3cache" -> PACKAGE;
      case "node", "board" -> NODE;
      default ->
          throw new CommandFailure(
              option + " does not know '" + name + "'; try hwthread, core, numa, package or node");
    };
  }

  /** The units of this kind that we may run on, each as its set of CPUs. */
  List<BitSet> units() throws IOException {
    BitSet allowed = allowedCpus();
    List<BitSet> units = new ArrayList<>();
    for (BitSet left = (BitSet) allowed.clone(); !left.isEmpty(); ) {
      int cpu = left.nextSetBit(0);
      BitSet unit = around(cpu, allowed);
      unit.and(left);
      unit.set(cpu);
      left.andNot(unit);
      units.add(unit);
    }
    return units;
  }

  private BitSet around(int cpu, BitSet allowed) throws IOException {
    Path folder = Path.of("/sys/devices/system/cpu/cpu" + cpu);
    Path list =
        switch (this) {
          case CORE -> folder.resolve("topology/thread_siblings_list");
          case PACKAGE -> folder.resolve("topology/core_siblings_list");
          case NUMA -> numaNode(folder).resolve("cpulist");
          case HWTHREAD, NODE -> folder;
        };
    if (Files.isRegularFile(list)) {
      return CpuLists.parse(Files.readString(list));
    }
    return this == HWTHREAD || this == CORE ? new BitSet() : (BitSet) allowed.clone();
  }

  private static Path numaNode(Path cpuFolder) throws IOException {
    if (Files.isDirectory(cpuFolder)) {
      try (DirectoryStream<Path> nodes = Files.newDirectoryStream(cpuFolder, "node[0-9]*")) {
        for (Path node : nodes) {
          return node;
        }
      }
    }
    return cpuFolder;
  }

  private static BitSet allowedCpus() throws IOException {
    Path status = Path.of("/proc/self/status");
    BitSet allowed = Files.exists(status) ? CpuLists.allowed(status) : new BitSet();
    if (allowed.isEmpty()) {
      allowed.set(0, Runtime.getRuntime().availableProcessors());
    }
    return allowed;
  }
}
