package org.jmca.itests.launch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.jmca.itests.harness.Distribution;
import org.jmca.itests.harness.Launch;
import org.jmca.itests.harness.Needs;
import org.jmca.itests.harness.Running;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the job scripts and build scripts of Open MPI and MPJ Express count on. */
class OldScriptsIT {
  private static final Path LIB = Distribution.HOME.resolve("lib");
  private static final Path JDK = Path.of(System.getProperty("java.home"), "bin");

  @TempDir Path folder;

  @Test
  void aJava8BuildForMpjExpressRunsAsABareJarThroughTheStarter() throws IOException {
    compileForJava8(
        "mpj.jar",
        """
        String[] own = MPI.Init(args);
        int[] sum = new int[1];
        MPI.COMM_WORLD.Allreduce(new int[] {1}, 0, sum, 0, 1, MPI.INT, MPI.SUM);
        System.out.println(sum[0] + String.join("|", own));
        MPI.Finalize();
        """);
    Launch.command(JDK.resolve("jar"), "cfe", "app.jar", "Main", "Main.class")
        .in(folder)
        .run()
        .assertClean();
    Files.delete(folder.resolve("Main.class"));
    Launch job =
        Launch.command(
            JDK.resolve("java"), "-jar", LIB.resolve("starter.jar"), "-np", 2, "app.jar", ":", "x");
    assertThat(job.in(folder).run().assertClean().lines()).containsExactly("2:|x", "2:|x");
  }

  @Test
  void javaByItsPathRunsInSilenceWithASitesFileAndTheOldJar() throws IOException {
    compileForJava8(
        "mpi.jar",
        """
        MPI.Init(args);
        int[] sum = {1};
        MPI.COMM_WORLD.allReduce(sum, 1, MPI.INT, MPI.SUM);
        System.out.println(sum[0]);
        MPI.Finalize();
        """);
    Files.writeString(
        folder.resolve("site.conf"),
        "btl = vader,openib,self\npml = ^ob1\nosc = ucx\nbtl_openib_allow_ib = 1\nmpi_warn_on_fork = 0\n");
    Launch job =
        Launch.command(
            Distribution.bin("mpirun"),
            "--tune",
            "site.conf",
            "--mca",
            "shmem",
            "posix",
            "-np",
            2,
            JDK.resolve("java"),
            "-cp",
            LIB.resolve("mpi.jar") + ":.",
            "Main");
    assertThat(job.in(folder).run().assertClean().lines()).containsExactly("2", "2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"mpi.jar", "mpj.jar", "starter.jar"})
  void theOldJarsAreForJava8(String name) throws IOException {
    try (JarFile jar = new JarFile(LIB.resolve(name).toFile())) {
      List<JarEntry> classes =
          jar.stream().filter(entry -> !entry.getName().startsWith("META-INF")).toList();
      assertThat(classes).isNotEmpty();
      for (JarEntry entry : classes) {
        byte[] bytes = jar.getInputStream(entry).readAllBytes();
        assertThat(ClassFile.of().parse(bytes).majorVersion()).isEqualTo(ClassFile.JAVA_8_VERSION);
        assertThat(new String(bytes, ISO_8859_1))
            .doesNotContain("java/lang/foreign", "java/lang/Record");
      }
    }
  }

  @Test
  void ranksGetTheTimeThatTheUserGrantsAfterSigterm() {
    String script =
        "trap 'sleep 2; echo saved; exit' TERM; echo ready; while :; do sleep 0.1; done 2>/dev/null";
    try (Running job =
        Launch.jmca("run", "-n", 1, "--mca", "odls_base_sigkill_timeout", 60, "sh", "-c", script)
            .start()) {
      job.awaitLines("ready", 1);
      job.signal("TERM", job.process().pid());
      assertThat(job.await().assertStatus(1).lines()).contains("saved");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "--cpu-set 0",
        "--cpu-list 0 -bind-to-core -cpus-per-proc 1 -npersocket 1 --output :raw",
        "-rf ranks"
      })
  void eachWayToBindARankToTheFirstCore(String options) throws IOException {
    Needs.program("taskset");
    Files.writeString(folder.resolve("ranks"), "rank 0=localhost slot=0:0\n");
    Launch job =
        Launch.jmca("run", "-n", 1, "--use-hwthread-cpus")
            .args((Object[]) options.split(" ", -1))
            .args("nproc");

    assertThat(job.in(folder).run().assertClean().lines()).containsExactly("1");
  }

  private void compileForJava8(String jar, String body) throws IOException {
    Files.writeString(
        folder.resolve("Main.java"),
        "import mpi.*; public class Main { public static void main(String[] args) throws Exception {"
            + body
            + "}}");
    Launch.command(
            JDK.resolve("javac"),
            "--release",
            8,
            "-Xlint:-options",
            "-cp",
            LIB.resolve(jar),
            "Main.java")
        .in(folder)
        .run()
        .assertClean();
  }
}
