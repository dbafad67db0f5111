package org.jmca.itests.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import jdk.jfr.consumer.RecordingFile;
import org.jmca.itests.harness.Distribution;
import org.jmca.itests.harness.Launch;
import org.jmca.itests.harness.Running;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code jmca run --report}, and its page in a browser. */
class ReportIT {
  @TempDir Path folder;
  private Path page;

  @BeforeEach
  void namePage() {
    page = folder.resolve("my report.html");
  }

  @Test
  void countsAcrossSwapsAndKeepsUsersWordsAsText() throws IOException {
    Launch launch =
        reported(3, "swapped").args(Workload.MARKUP).options("--job-name", Workload.MARKUP);
    try (Running job = launch.env("LC_ALL", "C.UTF-8").start()) {
      job.awaitLines("ready", 1);
      for (String bundle : List.of("mca-pml-ob1.jar", "mca-pml-monitoring.jar")) {
        Path jar = Distribution.HOME.resolve("components").resolve(bundle);
        job.ctl("update", jar);
      }
      job.await().assertClean();
    }
    List<String> seen =
        Browser.ask(
            page,
            "choose('kind', 'Point to point') && painted()",
            "point(2, 0)",
            "point(0, 2)",
            "text('#sizes td')",
            "text('#swaps td')",
            "text('.omission')",
            "text('#transports td')",
            "text('h1')",
            "text('#command')",
            "text('#collectives td')",
            "all('img, [src], [href], #trouble').length + ' and ' + all('script').length");
    assertThat(seen.get(0)).isEqualTo("3");
    assertThat(seen.get(1)).isEqualTo("From rank 2 to rank 0: 20 KiB in 20 messages");
    assertThat(seen.get(2)).isEqualTo("From rank 0 to rank 2: 0 B in 0 messages");
    assertThat(seen.get(3)).contains("1 KiB to under 2 KiB | 60 | 0");
    assertThat(seen.get(4)).contains("pml/ob1", "pml/monitoring").doesNotContain("Refused");
    assertThat(seen.get(5)).contains("coll/sm").doesNotContain("windows", "was off");
    assertThat(seen.get(6)).contains("btl/sm", "exclusivity", "all ranks");
    assertThat(seen.get(7)).startsWith("</code></script><img src=x").endsWith("%s");
    assertThat(seen.get(8)).contains("swapped '</code></script><img src=x");
    assertThat(seen.get(9)).contains(Workload.MARKUP.replace("%s", ""));
    assertThat(seen.get(10)).isEqualTo("0 and 1");
  }

  @Test
  void staysReadableAt256Ranks() throws IOException {
    reported(256, "ring").options("--threads").limit(Duration.ofMinutes(4)).run().assertClean();
    List<String> seen =
        Browser.ask(
            page,
            "choose('kind', 'Point to point') && painted()",
            "point(255, 0)",
            "all('#ranks > div').filter(bar => bar.getBoundingClientRect().width >= 2).length",
            "map.getBoundingClientRect().width >= 2 * 256",
            "page.documentElement.scrollWidth <= view.innerWidth",
            "all('tr').length < 150",
            "all('#columns span').length");
    assertThat(seen)
        .containsExactly(
            "256",
            "From rank 255 to rank 0: 10 KiB in 10 messages",
            "256",
            "true",
            "true",
            "true",
            "16");
  }

  @Test
  void aWaitIsTimeInMpiAtItsLineAndAFlightRecorderEvent() throws IOException {
    Path recording = folder.resolve("slow.jfr");
    reported(2, "late")
        .options("--threads", "-J-XX:StartFlightRecording:filename=" + recording)
        .run()
        .assertStatus(0);
    String html = Files.readString(page);
    // Rank 0 sleeps for over a second, and rank 1 waits for that long.
    String seconds = "<td class=\"number\">[\\d.]+ s</td>";
    assertThat(html)
        .containsPattern("<tr><td>0</td>" + seconds)
        .containsPattern("<tr><td>1</td><td[^/]*/td>" + seconds)
        .containsPattern("<td>sendRecv</td><td><code>Workload.java:\\d+</code></td>" + seconds);
    assertThat(RecordingFile.readAllEvents(recording))
        .filteredOn(event -> event.getEventType().getName().equals("org.jmca.SlowCall"))
        .filteredOn(event -> event.getString("call").equals("sendRecv"))
        .anySatisfy(
            event -> {
              assertThat(event.getString("place")).startsWith("Workload.java:");
              assertThat(event.getDuration("waited")).isGreaterThan(Duration.ofMillis(500));
            });
  }

  @Test
  void putsInSharedMemoryAreTimeInMpiAndSaidToBeOffTheMap() throws IOException {
    reported(2, "puts").options("--mca", "osc", "sm").run().assertClean();
    assertThat(Files.readString(page)).contains("<td>put</td>", "one-sided accesses");
  }

  @ParameterizedTest
  @ValueSource(strings = {"--oversubscribe", "--threads"})
  void aJobThatFailsGetsWhatIsKnown(String kind) throws IOException {
    reported(2, "failing").options(kind).run().assertFailed("shows the job up to its failure");
    assertThat(Files.readString(page))
        .contains("failed with status 1", "ranks 0-1 stop before Finalize", "<td>recv</td>")
        .contains("[0,1,10,10240,", "[1,0,10,10240,")
        .doesNotContain("<img");
  }

  @Test
  void servesMpjPrograms() throws IOException {
    Path source =
        Files.writeString(
            folder.resolve("Old.java"),
            """
            import mpi.*;
            public class Old {
              public static void main(String[] args) throws Exception {
                MPI.Init(args);
                if (MPI.COMM_WORLD.Rank() == 0) {
                  Thread.sleep(300);
                  MPI.COMM_WORLD.Send(new int[3], 0, 3, MPI.INT, 1, 0);
                } else {
                  MPI.COMM_WORLD.Recv(new int[3], 0, 3, MPI.INT, 0, 0);
                }
                MPI.Finalize();
              }
            }
            """);
    Launch.jmca("run", "-n", 2, "--api", "mpj", "--report", page, source).run().assertClean();
    assertThat(Files.readString(page))
        .contains("<td>Recv</td><td><code>Old.java:9</code>", "[0,1,1,12,");
  }

  @Test
  void refusesAFileThatItCannotWriteBeforeTheJobStarts() {
    Path ran = folder.resolve("ran");
    for (Object bad : List.of(folder, folder.resolve("no/a.html"), "/proc/a.html", "A.java", "")) {
      Launch.jmca("run", "-n", 1, "--report", bad, "touch", ran)
          .run()
          .assertStatus(2)
          .assertFailed("--report cannot write '" + bad + "'");
    }
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void saysWhyThereIsNoPageAndKeepsTheOldOne() throws IOException {
    Files.writeString(page, "old");
    Launch.jmca("run", "-n", 1, "--report", page, "false")
        .run()
        .assertFailed("no report was written", "MPI.Init");
    assertThat(page).hasContent("old");
  }

  private Launch reported(int ranks, String workload) {
    return Launch.job(ranks, Workload.class, workload).options("--report", page);
  }
}
