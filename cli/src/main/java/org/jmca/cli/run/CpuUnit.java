package org.jmca.cli.run;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jmca.cli.command.CommandFailure;

/** A level of this machine's processors, as Linux describes them. */
enum CpuUnit {
  HWTHREAD,
  CORE,
  NUMA,
  PACKAGE,
  NODE;

  static final String NAMES =
      "hwthread core slot l1cache l2cache l3cache numa package socket node board";

  private static final String ALLOWED = "Cpus_allowed_list:";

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
      return parse(Files.readString(list));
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
    for (String line : Files.exists(status) ? Files.readAllLines(status) : List.<String>of()) {
      if (line.startsWith(ALLOWED)) {
        return parse(line.substring(ALLOWED.length()));
      }
    }
    BitSet all = new BitSet();
    all.set(0, Runtime.getRuntime().availableProcessors());
    return all;
  }

  /** Reads a list such as {@code 0-3,8}. */
  private static BitSet parse(String list) {
    BitSet cpus = new BitSet();
    for (String range : list.strip().split(",", -1)) {
      String[] ends = range.split("-", -1);
      cpus.set(Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1]) + 1);
    }
    return cpus;
  }
}
