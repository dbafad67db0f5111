package org.jmca.support.linux;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;

/**
 * The processor time that Linux allows one process.
 *
 * @param cpus its affinity mask
 * @param quotas for each of its cgroups that has a quota, how many processors that is worth
 */
record CpuAllowance(BitSet cpus, Map<String, Integer> quotas) {
  /** {@code root} is the folder that holds {@code proc} and {@code sys}. */
  static CpuAllowance read(Path root) throws IOException {
    BitSet cpus = CpuLists.allowed(root.resolve("proc/self/status"));
    Map<String, Integer> quotas = new HashMap<>();
    Path groups = root.resolve("proc/self/cgroup");
    for (String line : Files.exists(groups) ? Files.readAllLines(groups) : List.<String>of()) {
      // "number:controllers:path", with no controllers in version 2.
      String[] fields = line.split(":", 3);
      if (fields[1].isEmpty() || List.of(fields[1].split(",", -1)).contains("cpu")) {
        Path top = root.resolve(fields[1].isEmpty() ? "sys/fs/cgroup" : "sys/fs/cgroup/cpu");
        Path group = top.resolve(fields[2].substring(1)).normalize();
        for (; group != null && group.startsWith(top); group = group.getParent()) {
          addQuota(group, quotas);
        }
      }
    }
    return new CpuAllowance(cpus, quotas);
  }

  static CpuAllowance decode(String line) {
    String[] words = line.split(" ", -1);
    Map<String, Integer> quotas = new HashMap<>();
    for (int at = 1; at + 1 < words.length; at += 2) {
      quotas.put(words[at], Integer.valueOf(words[at + 1]));
    }
    return new CpuAllowance(BitSet.valueOf(HexFormat.of().parseHex(words[0])), quotas);
  }

  String encode() {
    StringBuilder line = new StringBuilder(HexFormat.of().formatHex(cpus.toByteArray()));
    for (Map.Entry<String, Integer> quota : quotas.entrySet()) {
      line.append(' ').append(quota.getKey()).append(' ').append(quota.getValue());
    }
    return line.toString();
  }

  /** Whether a core is left for each, given the allowances of all, this one's included. */
  boolean sufficesAmong(List<CpuAllowance> ranks) {
    BitSet reach = (BitSet) cpus.clone();
    int confined = 0;
    int overlapping = 0;
    for (CpuAllowance other : ranks) {
      if (other.cpus.intersects(cpus)) {
        overlapping++;
        reach.or(other.cpus);
        BitSet outside = (BitSet) other.cpus.clone();
        outside.andNot(cpus);
        confined += outside.isEmpty() ? 1 : 0;
      }
    }
    for (Map.Entry<String, Integer> quota : quotas.entrySet()) {
      int members = 0;
      for (CpuAllowance other : ranks) {
        members += other.quotas.containsKey(quota.getKey()) ? 1 : 0;
      }
      if (members > quota.getValue()) {
        return false;
      }
    }
    return confined <= cpus.cardinality() && overlapping <= reach.cardinality();
  }

  private static void addQuota(Path group, Map<String, Integer> quotas) throws IOException {
    String[] limit;
    if (Files.exists(group.resolve("cpu.max"))) {
      limit = word(group, "cpu.max").split(" ", -1);
    } else if (Files.exists(group.resolve("cpu.cfs_quota_us"))) {
      limit = new String[] {word(group, "cpu.cfs_quota_us"), word(group, "cpu.cfs_period_us")};
    } else {
      return;
    }
    if (!limit[0].equals("max") && !limit[0].equals("-1")) {
      // By its inode, as each cgroup namespace has other paths.
      quotas.put(
          Files.getAttribute(group, "unix:ino").toString(),
          (int) Math.ceilDiv(Long.parseLong(limit[0]), Long.parseLong(limit[1])));
    }
  }

  private static String word(Path group, String file) throws IOException {
    return Files.readString(group.resolve(file)).strip();
  }
}
