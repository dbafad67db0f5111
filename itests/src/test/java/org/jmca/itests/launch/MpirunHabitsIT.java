package org.jmca.itests.launch;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jmca.itests.harness.Distribution;
import org.jmca.itests.harness.Launch;
import org.jmca.itests.harness.Needs;
import org.jmca.itests.harness.Outcome;
import org.jmca.itests.harness.Running;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What scripts written for mpirun rely on. The ranks are shells, which start faster than JVMs. */
class MpirunHabitsIT {
  private static final String RANK = "$OMPI_COMM_WORLD_RANK";

  @TempDir Path folder;

  private static Launch mpirun(Object... options) {
    return Launch.command(Distribution.bin("mpirun")).args(options);
  }

  private static Launch shells(String script, Object... options) {
    return mpirun(options).args("sh", "-c", script);
  }

  @Test
  void segmentsHaveTheirOwnVariablesAndFolders() throws IOException {
    String show =
        "echo $OMPI_COMM_WORLD_RANK/$OMPI_COMM_WORLD_SIZE $OMPI_COMM_WORLD_LOCAL_RANK"
            + " [$OMPI_APP_CTX_NUM_PROCS] [$A] $OMPI_MCA_btl $(pwd -P) $(env | grep -c ^PMIX_)";
    Outcome outcome =
        shells(show, "-np", 1, "-x", "A=x=y", "-mca", "btl", "sm", "--oversubscribe")
            .args(":", "--n=2", "-wdir", "/", "--allow-run-as-root", "sh", "-c", show)
            .in(folder)
            .run();
    assertThat(outcome.assertClean().lines())
        .containsExactlyInAnyOrder(
            "0/3 0 [1 2] [x=y] sm " + folder.toRealPath() + " 0",
            "1/3 1 [1 2] [] sm / 0",
            "2/3 2 [1 2] [] sm / 0");
  }

  @Test
  void aHostFileGivesTheNumberOfRanks() throws IOException {
    Path hosts = Files.writeString(folder.resolve("hosts"), "\uFEFFlocalhost slots=3 # here\r\n");
    assertThat(shells("echo $OMPI_UNIVERSE_SIZE", "-hostfile", hosts).run().assertClean().lines())
        .containsExactly("3", "3", "3");
  }

  @Test
  void inASlurmAllocationEachOtherNodeGetsOneStep() throws IOException {
    // Like slurmstepd, it passes on whole lines only.
    String srun =
        """
     #!/bin/sh
     while :; do case $1 in --nodelist=*) export NODE=${1#*=} ;; -*) ;; *) break ;; esac; shift; done
     echo "$NODE ${SLURM_CPUS_PER_TASK:-all}" >>"${0%/*}/steps"
     "$@" | sed -u ''
     """;
    Files.writeString(folder.resolve("srun"), srun).toFile().setExecutable(true);
    Launch job =
        shells("echo $OMPI_COMM_WORLD_RANK ${NODE:-here} $SLURM_CPUS_PER_TASK")
            .env("PATH", folder + ":" + System.getenv("PATH"))
            .env("SLURM_JOB_ID", 1)
            .env("SLURM_JOB_NODELIST", "n[1-3]")
            .env("SLURMD_NODENAME", "n1")
            .env("SLURM_TASKS_PER_NODE", "1(x2),2")
            .env("SLURM_CPUS_PER_TASK", 1);
    assertThat(job.run().assertClean().lines())
        .containsExactlyInAnyOrder("0 here 1", "1 n2 1", "2 n3 1", "3 n3 1");
    assertThat(Files.readAllLines(folder.resolve("steps")))
        .containsExactlyInAnyOrder("n2 all", "n3 all");
  }

  @Test
  void aHostKeepsItsOwnJavaHomeAndOneWithNoJdkIsNamed() throws IOException {
    Path agent = folder.resolve("agent");
    Files.writeString(
            agent,
            """
        #!/bin/sh
        [ "$1" = bare ] && export JMCA_JAVA_HOME=/nowhere
        shift
        JAVA_HOME=/its/own exec sh -c "$*"
        """)
        .toFile()
        .setExecutable(true);
    assertThat(
            shells("echo $JAVA_HOME", "-H", "full")
                .mca("plm_rsh_agent", agent)
                .run()
                .assertClean()
                .lines())
        .containsExactly("/its/own");
    shells("true", "-H", "bare")
        .mca("plm_rsh_agent", agent)
        .run()
        .assertFailed("cannot start ranks on bare", "not Java 25");
  }

  @Test
  void aSignalDuringALoginLeavesNothing() throws IOException {
    Path agent = folder.resolve("agent");
    Files.writeString(agent, "#!/bin/sh\ntouch \"$0.ran\"; exec sleep 600\n")
        .toFile()
        .setExecutable(true);
    try (Running job = shells("true", "-H", "slow").mca("plm_rsh_agent", agent).start()) {
      job.awaitThat("the login", () -> Files.exists(folder.resolve("agent.ran")));
      job.signal("TERM", job.process().pid());
      job.await().assertFailed();
    }
  }

  @Test
  void outputIsTaggedAndKeptInFiles() {
    String script = "echo out" + RANK + "; printf err >&2";
    Outcome outcome = shells(script, "-n", 2, "-tag-output", "-output-filename", folder).run();
    assertThat(outcome.assertStatus(0).lines())
        .containsExactlyInAnyOrder("[1,0]<stdout>:out0", "[1,1]<stdout>:out1");
    assertThat(outcome.err().lines())
        .containsExactlyInAnyOrder("[1,0]<stderr>:err", "[1,1]<stderr>:err");
    assertThat(folder.resolve("1/rank.1/stdout")).content().isEqualTo("[1,1]<stdout>:out1\n");
  }

  @Test
  void theOutputListChoosesFormatAndPlace() {
    String script = "echo '<a>' >&2";
    String list = "xml,merge-stderr-to-stdout,file=" + folder.resolve("log") + ":nocopy";
    assertThat(shells(script, "-n", 1, "--output", list).run().assertClean().out()).isEmpty();
    assertThat(folder.resolve("log.0.out"))
        .hasContent("<stdout rank=\"0\">&lt;a&gt;&#010;</stdout>");
    assertThat(shells("echo x", "-n", 1, "--timestamp-output").run().assertClean().out())
        .matches("\\w{3} \\w{3} [ \\d]\\d \\d\\d:\\d\\d:\\d\\d \\d{4}<stdout>:x\n");
  }

  @Test
  void linesOfAMegabyteNeverMixEvenWhenBothStreamsShareAPipe() {
    String line = "head -c 1000000 /dev/zero | tr '\\0' " + RANK + "; echo";
    String script = "for i in 1 2; do " + line + "; { " + line + "; } >&2; done";
    Outcome outcome =
        Launch.command("sh", "-c", "\"$@\" 2>&1 | cat", "sh", Distribution.bin("mpiexec"))
            .args("-n", 4, "sh", "-c", script)
            .run();
    assertThat(outcome.assertClean().lines().stream().map(MpirunHabitsIT::summary))
        .hasSize(16)
        .containsOnly("1000000 of 0", "1000000 of 1", "1000000 of 2", "1000000 of 3");
  }

  @Test
  void aPromptIsShownBeforeTheChosenRankReadsItsAnswer() {
    String script = "[ " + RANK + " = 1 ] && printf 'name? '; read -r a; echo " + RANK + "[$a] >&2";
    try (Running job = shells(script, "-n", 2, "--stdin", 1).start()) {
      job.awaitThat("the prompt", () -> job.out().equals("name? "));
      job.type("Ada\n");
      assertThat(job.await().assertStatus(0).err().lines())
          .containsExactlyInAnyOrder("0[]", "1[Ada]");
    }
  }

  @Test
  void rankZeroReadsStandardInputByDefault() {
    try (Running job = shells("echo " + RANK + "[$(cat)]", "-n", 2).start()) {
      job.type("data");
      assertThat(job.await().assertClean().lines()).containsExactlyInAnyOrder("0[data]", "1[]");
    }
  }

  @Test
  void userSignalsArePassedOnAndSigtermEndsTheJob() {
    String script =
        "trap 'echo got1' USR1; trap 'echo got2' USR2; echo up; sleep 600 & while :; do wait; done";
    try (Running job = shells(script, "-n", 2).start()) {
      job.awaitLines("up", 2);
      job.signal("USR1", job.process().pid());
      job.awaitLines("got1", 2);
      job.signal("USR2", job.process().pid());
      job.awaitLines("got2", 2);
      job.signal("TERM", job.process().pid());
      job.await().assertStatus(1).assertFailed("SIGTERM");
    }
  }

  @Test
  void sigtstpStopsTheRanksUntilSigcont() {
    Needs.that(Files.exists(Path.of("/proc/self/stat")), "/proc");
    try (Running job = shells("echo pid $$; exec cat", "-n", 1).start()) {
      long rank = Long.parseLong(job.awaitLines("pid", 1).getFirst().substring("pid ".length()));
      job.signal("TSTP", job.process().pid());
      job.awaitThat("the stop", () -> isStopped(rank) && isStopped(job.process().pid()));
      job.signal("CONT", job.process().pid());
      job.await().assertClean();
    }
  }

  @Test
  void statusesTellWhatHappened() {
    shells("[ " + RANK + " = 2 ] && exit 7; sleep 600", "-n", 3).run().assertStatus(7);
    shells("sleep 600", "-n", 1).env("MPIEXEC_TIMEOUT", 1).run().assertStatus(110);
    mpirun("-n", 1, "no-such-program").run().assertStatus(127).assertFailed("no-such-program");
    shells("true", "--wdir", folder.resolve("absent")).run().assertFailed("absent");
  }

  @Test
  void ranksAreBoundOnlyOnRequest() {
    Needs.program("taskset");
    String unbound = Launch.command("nproc").run().out();
    assertThat(mpirun("-n", 1, "nproc").run().assertClean().out()).isEqualTo(unbound);
    assertThat(mpirun("-n", 3, "--bind-to", "hwthread", "nproc").run().assertClean().lines())
        .containsExactly("1", "1", "1");
  }

  @Test
  void aFullDiskIsReported() {
    Needs.that(Files.exists(Path.of("/dev/full")), "/dev/full");
    Launch.command("sh", "-c", "\"$0\" -n 1 echo lost >/dev/full", Distribution.bin("mpirun"))
        .run()
        .assertFailed("cannot write the job's output");
  }

  private static String summary(String line) {
    return line.length() + " of " + (line.chars().distinct().count() == 1 ? line.charAt(0) : '?');
  }

  private static boolean isStopped(long pid) {
    try {
      return Files.readString(Path.of("/proc/" + pid + "/stat")).contains(") T ");
    } catch (IOException _) {
      return false;
    }
  }
}
