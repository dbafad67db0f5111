package org.jmca.itests.net;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.jmca.itests.fault.Rounds;
import org.jmca.itests.fault.RoundsJob;
import org.jmca.itests.harness.Distribution;
import org.jmca.itests.harness.Launch;
import org.jmca.itests.harness.Outcome;
import org.jmca.itests.harness.Running;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Jobs that {@code jmca run} starts on other hosts by itself. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class SshLaunchIT {
  @AutoClose private final SshCluster hosts = new SshCluster();

  @AfterEach
  void nothingIsLeftOnAnyHost() {
    hosts.assertNothingIsLeft();
  }

  @Test
  void aJobThatSurvivesFailuresLosesTheHostOfRankZero(@TempDir Path folder) throws IOException {
    Function<Object[], Launch> launch =
        args -> hosts.job("--with-ft ulfm -H beta:2,gamma:2", Rounds.class, args);
    try (RoundsJob job = new RoundsJob(4, folder.resolve("stop"), 1, launch)) {
      SshCluster.find(hosts.processesOn("beta"), "cli.Main helper").orElseThrow().destroyForcibly();
      job.awaitShrunk(2);

      assertThat(hosts.command("jmca", "ctl", "list").run().assertClean().out())
          .containsPattern("pml/ob1 +\\S+ +open +ranks 2-3");
      assertThat(job.finish(2).assertStatus(0).err().lines())
          .hasSize(2)
          .allMatch(
              line ->
                  line.matches("jmca: rank [01] on beta .*lost the host beta.*goes on without it"));
    }
  }

  @Test
  void whatWorksOnOneHostWorksAcrossThem(@TempDir Path folder) throws IOException {
    Path work = Files.createDirectory(folder.resolve("my work"));
    Files.writeString(
        work.resolve("hosts"), "alpha slots=1\r\ntester@beta slots=2 # the large one\r\n");
    Launch launch =
        hosts
            .job(
                "--hostfile hosts --map-by node -x PASSED --stdin 2 --tag-output --report page.html",
                Roaming.class,
                "a 'b' $HOME",
                "\"")
            .env("PASSED", "yes")
            .env("FOLDER", work);
    try (Running job = launch.start()) {
      job.type("typed");
      String rest = " yes my work [a 'b' $HOME, \"] ";
      assertThat(job.await().assertClean().lines())
          .containsExactlyInAnyOrder(
              "[1,0]<stdout>:alpha 0/1" + rest + "<>",
              "[1,1]<stdout>:beta 0/2" + rest + "<>",
              "[1,2]<stdout>:beta 1/2" + rest + "<typed>",
              "[1,0]<stdout>:child on gamma");
    }
    assertThat(Files.readString(work.resolve("page.html"))).contains("all ranks");
  }

  @Test
  void aSourceFileThatOnlyTheLauncherHasRunsOnHostsWithNoStatedSlots(@TempDir Path folder)
      throws IOException {
    Files.writeString(folder.resolve("machines"), "beta\ngamma\n");
    Files.writeString(
        folder.resolve("Hi.java"),
        """
        import mpi.*;
        public class Hi {
          public static void main(String[] args) {
            String[] own = MPI.Init(args);
            System.out.println(MPI.COMM_WORLD.Rank() + " " + MPI.Get_processor_name() + " " + own[0]);
            MPI.Finalize();
          }
        }
        """);
    String script =
        "mkdir /run/alpha-only && mount -t tmpfs none /run/alpha-only && cp Hi.java /run/alpha-only && exec \"$0\" -np 3 -dev niodev /run/alpha-only/Hi.java :";
    Launch launch =
        hosts
            .cluster
            .on("alpha", "sh", "-c", script, Distribution.bin("mpjrun.sh"))
            .mca("plm_ssh_args", "-F /run/ssh/config")
            .env("FOLDER", folder);
    assertThat(launch.run().assertClean().lines())
        .containsExactlyInAnyOrder("0 beta :", "1 gamma :", "2 beta :");
  }

  @Test
  void ctlWorksFromALauncherWithNoRankAndNoCommandLineShowsTheSecret() throws IOException {
    try (Running job =
        hosts
            .job("-H beta,gamma", Exchanges.class, "endless")
            .mca("btl_base_verbose", 10)
            .mca("btl_tcp_if_include", "10.1.0.0/24")
            .start()) {
      job.awaitLines("round", 1);
      hosts.command("jmca", "ctl", "update", Distribution.component("btl/tcp")).run().assertClean();
      job.awaitLines("round", (int) job.out().lines().count() + 2);
      String variables =
          Files.readString(Path.of("/proc/" + rankOn("beta").pid() + "/environ"), ISO_8859_1);
      String secret = variables.replaceFirst("(?s).*JMCA_JOB_SECRET=(\\w{32}).*", "$1");
      assertThat(secret).hasSize(32);
      assertThat(ProcessHandle.allProcesses())
          .noneMatch(process -> process.info().commandLine().orElse("").contains(secret));
      assertThat(hosts.cluster.on("beta", "ss", "-Hltn").run().lines())
          .map(line -> line.split(" +", -1)[3])
          .allMatch(place -> place.matches(".*(:2222|127.0.0.1.*|10.1.0.2.*)"));
      job.type("end\n");
      assertThat(job.await().assertStatus(0).err().lines())
          .filteredOn(line -> line.contains(" is connected to "))
          .hasSize(4)
          .allMatch(line -> line.endsWith(", encrypted"));
    }
  }

  @Test
  void muchOutputAndInputArriveWholeAndSignalsReachEveryRank() {
    String script =
        "trap 'wc -c; seq 200000; exit' USR1; echo waiting; while :; do sleep 0.1; done";
    try (Running job =
        hosts.command("mpirun", "-H", "alpha,beta", "--stdin", "all", "sh", "-c", script).start()) {
      job.awaitLines("waiting", 2);
      job.signal("USR1", job.process().pid());
      job.type("x".repeat(1_000_001));
      List<String> lines = job.await().assertClean().lines();
      assertThat(lines).hasSize(400_004).filteredOn("1000001"::equals).hasSize(2);
    }
  }

  @Test
  void aSignalToTheWholeProcessGroupLeavesTimeForACheckpoint() {
    String script =
        "trap 'sleep 2; echo saved; exit' TERM; echo waiting; while :; do sleep 0.1 & wait; done";
    try (Running job =
        hosts
            .command(
                "mpirun",
                "-H",
                "beta",
                "--mca",
                "odls_base_sigkill_timeout",
                30,
                "sh",
                "-c",
                script)
            .start()) {
      job.awaitLines("waiting", 1);
      job.signal("TERM", job.process().pid(), find(job.processes(), "=5 beta ").pid());
      assertThat(job.await().assertFailed("interrupted by SIGTERM").lines()).contains("saved");
    }
  }

  @Test
  void eachWayToExportReachesAHostOnWhichTheFolderHasAnotherRealPath(@TempDir Path folder)
      throws IOException {
    Files.writeString(folder.resolve("tune"), "-x TUNED\n");
    String script =
        "mkdir /run/export && mount -t tmpfs none \"$0\"/home && mount -t tmpfs none /run/export && mkdir /run/export/work"
            + " && ln -s /run/export/work \"$0\"/home/work && cd \"$0\"/home/work && exec \"$@\"";
    Files.createDirectories(folder.resolve("home/work/there"));
    Launch launch =
        hosts
            .cluster
            .on(
                "alpha",
                "sh",
                "-c",
                script,
                folder,
                Distribution.bin("mpirun"),
                "-H",
                "beta",
                "--wdir",
                "there")
            .args(
                "--tune",
                folder.resolve("tune"),
                "-x",
                "STAR_*",
                "--mca",
                "mca_base_env_list",
                "LISTED;SET=4")
            .args("sh", "-c", "echo $TUNED $STAR_A $LISTED $SET ${KEPT:-} $(pwd -P)")
            .mca("plm_rsh_args", "-F /run/ssh/config")
            .env("TUNED", 1)
            .env("STAR_A", 2)
            .env("LISTED", 3)
            .env("KEPT", "here");
    assertThat(launch.run().assertClean().lines())
        .containsExactly("1 2 3 4 " + folder.toRealPath().resolve("home/work/there"));
  }

  @Test
  void aTimeLimitShowsTheStacksOfOtherHosts() {
    hosts
        .job("-H beta --timeout 10 --get-stack-traces", Waiting.class)
        .run()
        .assertStatus(110)
        .assertFailed("rank 0 on beta", "Waiting.main");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      -H beta,down true | down: ssh: connect to host 10.1.0.2 port 1: Connection refused
      -H locked true | Permission denied
      -H beta --prefix /nowhere true | /nowhere/bin/jmca
      -H beta absent | beta: cannot find the program absent
      -H beta --mca plm local true | it starts processes on this machine only
      """)
  void aHostThatCannotServeIsOneMessage(String words, String told) {
    Outcome outcome =
        hosts.command("mpirun", (Object[]) words.split(" ", -1)).run().assertFailed(told);
    assertThat(outcome.err())
        .startsWith("jmca: ")
        .doesNotContain("\njmca: ")
        .doesNotContain("Authorised");
  }

  @ParameterizedTest
  @CsvSource({
    "rank, rank 1 on beta",
    "helper, lost the host beta",
    "ssh, lost the host beta",
    "launcher,"
  })
  void aDeathEndsTheJobOnEveryHost(String victim, String told) {
    try (Running job =
        hosts
            .command(
                "mpirun",
                "-H",
                "alpha,beta,gamma",
                "sh",
                "-c",
                "trap '' TERM; echo waiting; sleep 600; :")
            .start()) {
      job.awaitLines("waiting", 3);
      ProcessHandle process =
          switch (victim) {
            case "rank" -> find(hosts.processesOn("beta"), "-c trap '' TERM");
            case "helper" -> find(hosts.processesOn("beta"), "cli.Main helper");
            case "ssh" -> find(job.processes(), "=5 beta ");
            default -> job.process().toHandle();
          };
      List<ProcessHandle> orphans = victim.equals("rank") ? process.children().toList() : List.of();
      process.destroyForcibly();
      orphans.forEach(ProcessHandle::destroyForcibly);
      Outcome outcome = job.await().assertFailed();
      if (told != null) {
        assertThat(outcome.err()).hasLineCount(1).contains(told);
      }
    }
  }

  private ProcessHandle rankOn(String host) {
    return find(hosts.processesOn(host), Exchanges.class.getName());
  }

  private static ProcessHandle find(List<ProcessHandle> processes, String words) {
    return SshCluster.find(processes, words).orElseThrow();
  }
}
