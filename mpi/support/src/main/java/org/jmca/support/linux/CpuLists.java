package org.jmca.support.linux;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;

/** Sets of CPUs as Linux writes them. */
public final class CpuLists {
  private static final String AFFINITY = "Cpus_allowed_list:";

  private CpuLists() {}

  /** Reads a list such as {@code 0-3,8}. */
  public static BitSet parse(String list) {
    BitSet cpus = new BitSet();
    for (String range : list.strip().split(",", -1)) {
      String[] ends = range.split("-", -1);
      cpus.set(Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1]) + 1);
    }
    return cpus;
  }

  /** The affinity mask in a process's {@code status} file; empty if that has none. */
  public static BitSet allowed(Path status) throws IOException {
    for (String line : Files.readAllLines(status, ISO_8859_1)) {
      if (line.startsWith(AFFINITY)) {
        return parse(line.substring(AFFINITY.length()));
      }
    }
    return new BitSet();
  }
}
