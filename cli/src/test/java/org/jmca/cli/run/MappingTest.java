package org.jmca.cli.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Hosts with stated slots are mapped with no word to any of them. */
class MappingTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      -H a:2,b:2 | a a b b
      -H a:2,b:2 -n 3 | a a b
      -H a,b,a | a a b
      -H a:2,b:1 -n 7 | a a a a b b b
      -H a:3,b:1 --map-by node | a b a a
      -H a:1,b:1 -n 5 --bynode | a b a b a
      -H a:4,b:4 -n 4 --rank-by node | a a a a
      -H a:2,b:2 --rank-by node | a b a b
      -H a:4,b:4 -n 4 --map-by node --rank-by slot | a a b b
      -H a:9,b:9 --map-by ppr:2:node | a a b b
      -H a:9,b:9 -pernode | a b
      -H a:4,b:4 --map-by slot:pe=2 | a a b b
      -H b,a,b,c --map-by seq -n 5 | b a b c b
      -H localhost:2,a:1 --nolocal | a
      -H a:2,b:2 -n 1 sh : -n 2 | a a b
      -H a -n 1 sh : -H b -n 1 | a b
      -H a:3,b:1 --map-by NO:OVER --output MERGE,TAG-D --bind-to non | a b a a
      -H a:2,b:2 --map-by sl --rank-by n --hetero-nodes --set-env A=1 | a b a b
      """)
  void ranksGoWhereMpirunPutsThem(String options, String places) throws IOException {
    assertThat(places(options, Map.of())).isEqualTo(places);
  }

  @Test
  void maxSlotsHoldUnlessTheUserOversubscribes() throws IOException {
    String hosts = "--hostfile " + file("a slots=1 max_slots=2\nb slots=1 max_slots=4");
    assertThat(places(hosts + " -n 6", Map.of())).isEqualTo("a a b b b b");
    assertThatThrownBy(() -> places(hosts + " -n 7", Map.of())).hasMessageContaining("max_slots");
    assertThat(places(hosts + " -n 7 --oversubscribe", Map.of())).isEqualTo("a a a b b b b");
    assertThat(places(hosts + " -H !^a", Map.of())).isEqualTo("b");
  }

  @Test
  void eachBatchSystemGivesItsHosts() throws IOException {
    assertThat(
            places(
                "",
                Map.of(
                    "SLURM_JOB_NODELIST",
                    "N[08-10],r[1,3]n[1]",
                    "SLURM_TASKS_PER_NODE",
                    "1(x4),2")))
        .isEqualTo("N08 N09 N10 r1n1 r3n1 r3n1");
    assertThat(places("", Map.of("PBS_NODEFILE", file("a\r\nb\r\na\r\n")))).isEqualTo("a a b");
    assertThat(places("", Map.of("PE_HOSTFILE", file("a 1 all.q@a UNDEFINED\nb 2 all.q@b 0,0"))))
        .isEqualTo("a b b");
    assertThatThrownBy(() -> places("", Map.of("PBS_NODEFILE", file("\n"))))
        .hasMessageContaining("names no host");
    assertThat(places("", Map.of("LSB_MCPU_HOSTS", "a 2 b 1 "))).isEqualTo("a a b");
  }

  @Test
  void aListOnlyPicksFromAnAllocation() throws IOException {
    Map<String, String> allocation = Map.of("LSB_MCPU_HOSTS", "a.site 2 b.site 3");
    assertThat(places("--hostfile " + file("b"), allocation)).isEqualTo("b.site b.site b.site");
    assertThat(places("-H +n1,a", allocation)).isEqualTo("b.site a.site");
    assertThatThrownBy(() -> places("-H c", allocation))
        .hasMessageContaining("c is outside the allocation");
  }

  @Test
  void aTaskOfSrunKeepsToItsOwnHost() throws IOException {
    assertThat(places("-n 1", Map.of("SLURM_JOB_NODELIST", "a,b", "SLURM_STEP_ID", "0")))
        .isEqualTo("localhost");
  }

  @Test
  void aRankFileIsReadAsPeopleSaveIt() throws IOException {
    RankFile ranks =
        RankFile.read(
            Path.of(file("\uFEFF# ours\r\nRANK 1 = B  Slot = 1:0-2 # two\r\n\r\nrank 0=a\r\n")));
    assertThat(ranks.hosts()).extracting(HostSlots::name).containsExactly("a", "b");
    assertThat(ranks.slots()).containsExactly("", "1:0-2");
    assertThatThrownBy(() -> RankFile.read(Path.of(file("rank 1=a slot=0"))))
        .hasMessageContaining("no line for rank 0");
    assertThatThrownBy(() -> RankFile.read(Path.of(file("rank 0=a\nrank 0=b"))))
        .hasMessageContaining(":2: rank 0 has a line already");
  }

  private String file(String text) throws IOException {
    return Files.writeString(folder.resolve("hosts"), text).toString();
  }

  private static String places(String options, Map<String, String> environment) throws IOException {
    RunLine line = new RunLine(List.of((options + " sh").strip().split(" ", -1)), environment);
    JobHosts hosts = new JobHosts(line, environment);
    Mapper mapper = new Mapper(line.placement);
    List<String> places = new ArrayList<>();
    for (int app = 0; app < line.segments.size(); app++) {
      int count = line.segments.get(app).count;
      List<Mapper.Capacity> capacities = hosts.capacities(app);
      mapper
          .deal(capacities, count == 0 ? mapper.defaultCount(capacities) : count)
          .forEach(host -> places.add(host.name()));
    }
    return String.join(" ", places);
  }
}
