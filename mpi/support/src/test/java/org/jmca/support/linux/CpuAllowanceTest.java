package org.jmca.support.linux;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CpuAllowanceTest {
  @TempDir Path root;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "0 1 2 3 | true true true true",
        "0 0 1 | false false true",
        "0-1 0-1 2-3 2-3 | true true true true",
        "0-1 0-1 0-1 | false false false",
        "0 1 0-1 | true true false",
        "0,64 0,64 1-3 | true true true",
      })
  void ranksAreJudgedByAllTheirMasks(String masks, String verdicts) {
    List<CpuAllowance> ranks =
        Stream.of(masks.split(" "))
            .map(mask -> new CpuAllowance(CpuLists.parse(mask), Map.of()).encode())
            .map(CpuAllowance::decode)
            .toList();
    assertThat(ranks.stream().map(rank -> "" + rank.sufficesAmong(ranks)))
        .containsExactly(verdicts.split(" "));
  }

  @Test
  void aQuotaCountsForTheRanksBelowIt() throws IOException {
    write("sys/fs/cgroup/job/cpu.max", "200000 100000");
    List<CpuAllowance> ranks = new ArrayList<>();
    for (int rank = 0; rank < 3; rank++) {
      write("sys/fs/cgroup/job/task" + rank + "/cpu.max", rank == 0 ? "max 100000" : "5000 10000");
      ranks.add(allowance(rank, "0::/job/task" + rank));
    }
    assertThat(ranks.get(1).sufficesAmong(ranks.subList(0, 2))).isTrue();
    assertThat(ranks.get(1).sufficesAmong(ranks)).isFalse();
  }

  @Test
  void aContainerOfVersionOneSeesItsOwnGroupAtTheTop() throws IOException {
    write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "100000");
    write("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000");
    String groups = "3:cpuset:/\n2:cpu,cpuacct:/docker/abc";
    List<CpuAllowance> ranks = List.of(allowance(0, groups), allowance(1, groups));
    assertThat(ranks.getFirst().sufficesAmong(ranks)).isFalse();
  }

  private CpuAllowance allowance(int cpu, String groups) throws IOException {
    write("proc/self/status", "Name:\tjava\nCpus_allowed_list:\t" + cpu);
    write("proc/self/cgroup", groups);
    return CpuAllowance.decode(CpuAllowance.read(root).encode());
  }

  private void write(String file, String text) throws IOException {
    Files.createDirectories(root.resolve(file).getParent());
    Files.writeString(root.resolve(file), text + "\n");
  }
}
