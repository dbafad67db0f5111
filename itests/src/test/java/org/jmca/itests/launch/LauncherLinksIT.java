package org.jmca.itests.launch;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jmca.itests.harness.Distribution;
import org.jmca.itests.harness.Launch;
import org.jmca.itests.harness.Needs;
import org.jmca.support.launch.JobFolders;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A rank finds the launcher that started it, whatever else its environment holds. */
class LauncherLinksIT {
  private static final String[] ONE_JOB = {"0/2 app 0 word 42", "1/2 app 0 word 42"};
  private static final String MPIRUN =
      "mpirun.openmpi --allow-run-as-root --oversubscribe --bind-to none";

  @Test
  void pmixWorksWithAnotherAllocatorAndAStaleDescriptor() throws IOException {
    Path jemalloc;
    try (Stream<Path> folders = Files.list(Path.of("/usr/lib"))) {
      jemalloc =
          folders
              .map(folder -> folder.resolve("libjemalloc.so.2"))
              .filter(Files::exists)
              .findAny()
              .orElse(null);
    }
    Needs.that(jemalloc != null, "libjemalloc2");
    Needs.program("mpirun.openmpi");
    // As prterun inside srun leaves them. Set at once, they show no ancestor which is the outer.
    String stale = " -x PMI_FD=3 -x PMI_RANK=0 -x PMI_SIZE=1 -x MPI_LOCALNRANKS=1";
    assertOneJob(MPIRUN + stale + " -x LD_PRELOAD=" + jemalloc + " -n 2");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "mpiexec.hydra -pmi-port -n 1 " + MPIRUN + " -n 2",
        "mpiexec.hydra -n 1 mpiexec.hydra -pmi-port -n 2",
        "JMCA run -n 1 mpiexec.hydra -n 2",
      })
  void theInnermostLauncherWins(String launchers) {
    Needs.program("mpiexec.hydra");
    Needs.program("mpirun.openmpi");
    assertOneJob(launchers);
  }

  /** Rank 0 has a temporary folder of its own, so it counts as another host. */
  @Test
  void ranksThatGetSigtermForAnothersAbortSayNothing(@TempDir Path first) throws IOException {
    List<Launch> tasks =
        List.of(
            task("abort", 7),
            task("abort", 7).env(JobFolders.TMPDIR_VARIABLE, first),
            task("abort", 7).env(JobFolders.TMPDIR_VARIABLE, first));
    try (ScriptedSlurm step = new ScriptedSlurm(tasks)) {
      assertThat(errors(step)).matches("jmca: rank 2 on \\S+ called abort with code 7\n");
    }
  }

  @Test
  void aRankThatAloneGetsSigtermIsNamedAndEndsTheJob(@TempDir Path host) throws IOException {
    List<Launch> tasks =
        Stream.generate(() -> task("compute").env(JobFolders.TMPDIR_VARIABLE, host))
            .limit(2)
            .toList();
    try (ScriptedSlurm step = new ScriptedSlurm(tasks)) {
      step.tasks().forEach(task -> task.awaitLines(Ending.READY, 1));
      step.tasks().getLast().process().destroy();
      assertThat(errors(step)).matches("jmca: rank 1 on \\S+ was ended by SIGTERM\n");
    }
  }

  private static Launch task(Object... args) {
    return Launch.singleton(Ending.class, args).mca("btl_tcp_if_include", "lo");
  }

  private static String errors(ScriptedSlurm step) {
    return step.tasks().stream().map(task -> task.await().assertFailed().err()).collect(joining());
  }

  private static void assertOneJob(String launchers) {
    Object[] words =
        Stream.of(launchers.split(" "))
            .map(word -> word.equals("JMCA") ? Distribution.bin("jmca") : word)
            .toArray();
    Launch launch =
        Launch.command(words)
            .args(Distribution.bin("jmca"), "java", "-cp", Distribution.TEST_CLASSES)
            .args(Membership.class.getName());
    assertThat(launch.optimised().run().assertClean().lines()).containsExactlyInAnyOrder(ONE_JOB);
  }
}
