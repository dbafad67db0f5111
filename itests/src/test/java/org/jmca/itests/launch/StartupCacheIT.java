package org.jmca.itests.launch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import org.jmca.itests.harness.Distribution;
import org.jmca.itests.harness.Launch;
import org.jmca.itests.harness.Outcome;
import org.jmca.itests.harness.Running;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StartupCacheIT {
  private static final String CACHED = "mpi.CommHandle source: shared objects file";

  private static final String LINKED = "org.jmca.pml.ob1.Ob1Module source: shared objects file";

  @TempDir Path folder;

  /** Prints a message whose words are in the library's class CommHandle. */
  public static final class UsesFreedHandle {
    public static void main(String[] args) throws MPIException {
      MPI.Init(args);
      MPI.COMM_WORLD.setErrhandler(MPI.ERRORS_RETURN);
      Intracomm freed = MPI.COMM_WORLD.dup();
      freed.free();
      try {
        freed.getRank();
      } catch (MPIException expected) {
        System.out.println(expected.getMessage());
      }
      MPI.Finalize();
    }
  }

  /** Spawns itself, and the child prints its class path. */
  public static final class Spawns {
    public static void main(String[] args) throws MPIException {
      MPI.Init(args);
      Intercomm other = Intercomm.getParent();
      if (other.isNull()) {
        other =
            MPI.COMM_SELF.spawn(
                "java", new String[] {Spawns.class.getName()}, 1, MPI.INFO_NULL, 0, null);
      } else {
        System.out.println(System.getProperty("java.class.path"));
      }
      other.disconnect();
      MPI.Finalize();
    }
  }

  @Test
  void aSpawnedJobDoesNotInheritItsParentsLinkedComponents() {
    assertThat(Launch.job(1, Spawns.class).run().assertClean().out())
        .containsOnlyOnce("jmca-linked.jar");
  }

  @Test
  void theOtherApiHasItsCacheHoweverTheOptionIsTyped() throws IOException {
    Path source = Files.writeString(folder.resolve("Idle.java"), "void main() {}");
    Launch job = Launch.jmca("run", "-api", "MPJ", "-n", 1, "-J-Xlog:class+load", source);
    assertThat(job.run().assertStatus(0).out())
        .contains("mpi.Intracomm source: shared objects file");
  }

  @Test
  void isMadeOnceAndNeverRunsStaleCode() throws IOException {
    Path home = folder.resolve("an install");
    Launch.command("cp", "-R", Distribution.HOME, home).run().assertClean();
    Launch.command("rm", "-rf", home.resolve("cache")).run().assertClean();
    try (Running first = job(home).start()) {
      first.awaitThat("the rehearsal", () -> rehearses(first));
      assertThat(first.tmp()).as("where jmca ctl looks for jobs").isEmptyDirectory();
      first.signal("TERM", first.process().pid());
      first.await().assertStatus(1);
    }
    assertThat(home.resolve("cache")).isEmptyDirectory();

    try (Running raced = job(home).start()) {
      raced.awaitThat("the rehearsal", () -> rehearses(raced));
      editKeepingTheDate(
          home.resolve("lib/jmca-api.jar"), "mpi/CommHandle", "has been freed", "has been FREED");
      // The rest of the rehearsal would only take time.
      rehearsers(raced).forEach(ProcessHandle::destroyForcibly);
      raced.await().assertClean();
    }
    assertThat(home.resolve("cache")).as("a cache whose jars have changed").isEmptyDirectory();

    try (Running one = job(home).start();
        Running other = job(home).start()) {
      assertThat(one.await().assertClean().out()).contains("has been FREED");
      assertThat(other.await().assertClean().out()).contains("has been FREED");
    }
    assertThat(home.resolve("cache").toFile().list()).hasSize(1);
    assertThat(loadedClasses(job(home)))
        .contains(CACHED, LINKED)
        .doesNotContain(".framework.Felix source");
    assertHoldsNoMachineCode(home);
    assertThat(loadedClasses(job(home).options("-J-Xshare:off"))).doesNotContain(CACHED);
    assertThat(loadedClasses(job(home).env("JMCA_STARTUP_CACHE", "off"))).doesNotContain(CACHED);

    // The next cache cannot go into the installation, as if that were read-only.
    Files.move(
        home.resolve("cache"),
        Files.createDirectories(folder.resolve("user/jmca")).resolve("startup"));
    Files.createFile(home.resolve("cache"));

    // A linked component does not outlive its jar.
    Path tuned = home.resolve("components/mca-coll-tuned.jar");
    editKeepingTheDate(
        tuned, "org/jmca/coll/tuned/TunedComponent", "it has one rank", "it has ONE rank");
    try (FileSystem self =
        FileSystems.newFileSystem(home.resolve("components/mca-coll-self.jar"))) {
      Files.writeString(self.getPath("META-INF/table"), "a resource that only its bundle has");
    }
    Outcome chosen =
        job(home).options("-J-Xlog:class+load").mca("coll_base_verbose", 10).run().assertStatus(0);
    assertThat(chosen.out() + chosen.err())
        .contains(CACHED, LINKED, "it has ONE rank", ".framework.Felix source");
    assertThat(folder.resolve("user/jmca/startup").toFile().list()).hasSize(2);
  }

  private static boolean rehearses(Running job) {
    return rehearsers(job).findAny().isPresent();
  }

  /** The rank of the rehearsal that records, below its launcher. */
  private static Stream<ProcessHandle> rehearsers(Running job) {
    return job.process()
        .children()
        .flatMap(ProcessHandle::descendants)
        .filter(
            process ->
                process.info().commandLine().orElse("").contains("AOTConfiguration=ompi.record"));
  }

  /** Such code is for the processor that made it. A JVM that may use it says what it finds. */
  private static void assertHoldsNoMachineCode(Path home) {
    Path cache = home.resolve("cache").toFile().listFiles()[0].toPath();
    String library = Launch.command(home.resolve("bin/jmca"), "classpath").run().out().strip();
    String launcher =
        Stream.of(
                "mca-base",
                "jmca-api",
                "jmca-cli",
                "jmca-runtime",
                "jmca-spi",
                "jmca-support",
                "jmca-threads")
            .map(jar -> home + "/lib/" + jar + ".jar")
            .collect(Collectors.joining(":"));
    Map.of("cli.aot", launcher, "ompi.aot", library + ":" + cache.resolve("jmca-linked.jar"))
        .forEach(
            (name, classPath) -> {
              Launch jvm =
                  Launch.command(Distribution.JAVA, "@" + home.resolve("etc/jvm.options"))
                      .args("-XX:+AOTAdapterCaching", "-XX:+AOTStubCaching", "-XX:AOTMode=on")
                      .args("-XX:AOTCache=" + cache.resolve(name), "-Xlog:aot+codecache+init")
                      .args("-cp", classPath, "-version");
              assertThat(jvm.run().assertStatus(0).out()).contains("AOT Code Cache is empty");
            });
  }

  private Launch job(Path home) {
    return Launch.command(home.resolve("bin/jmca"), "run", "-n", 1)
        .args("-cp", Distribution.TEST_CLASSES, UsesFreedHandle.class.getName())
        .env("JMCA_STARTUP_CACHE", "on")
        .env("XDG_CACHE_HOME", folder.resolve("user"));
  }

  private static String loadedClasses(Launch job) {
    return job.options("-J-Xlog:class+load").run().assertClean().out();
  }

  private static void editKeepingTheDate(Path jar, String type, String from, String to)
      throws IOException {
    FileTime date = Files.getLastModifiedTime(jar);
    try (FileSystem entries = FileSystems.newFileSystem(jar)) {
      Path file = entries.getPath(type + ".class");
      Files.writeString(file, Files.readString(file, ISO_8859_1).replace(from, to), ISO_8859_1);
    }
    Files.setLastModifiedTime(jar, date);
  }
}
