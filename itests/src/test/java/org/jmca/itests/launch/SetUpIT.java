package org.jmca.itests.launch;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.jmca.itests.harness.Distribution;
import org.jmca.itests.harness.Launch;
import org.jmca.itests.harness.Outcome;
import org.jmca.itests.harness.Running;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The ways in which people give a program and set up its surroundings. */
class SetUpIT {
  private static final String HELLO = Hello.class.getName();
  private static final Path CLASSES = Distribution.TEST_CLASSES;

  @TempDir Path folder;

  @Test
  void everyFormOfProgramJoinsOneJob() throws IOException {
    Path jar = jarThatRunsHello();
    Path notes =
        Files.writeString(folder.resolve("notes.txt"), "The JVM passes over what is no jar.");
    Outcome outcome =
        Launch.jmca("run", "-n", 1, "-J-Dgreeting=jar", jar, "a b")
            .args(":", "-n", 1, "java", "-Dgreeting=java", "-XX:+UseParallelGC", "-jar", jar)
            .args(":", "-n", 1, "-x", "CLASSPATH=" + notes + File.pathSeparator + CLASSES, HELLO)
            .args(":", "-n", 1, "--wdir", CLASSES, "java", HELLO, "-cp", "$HOME")
            .args(
                ":", "-n", 1, "jmca", "java", "-classpath", CLASSES, HELLO, "it's \"so\"", "", "é")
            .run();
    assertThat(outcome.assertClean().lines())
        .containsExactlyInAnyOrder(
            "jar 0/5 sum 10 <a b>",
            "java 1/5 sum 10",
            "hello 2/5 sum 10",
            "hello 3/5 sum 10 <-cp><$HOME>",
            "hello 4/5 sum 10 <it's \"so\"><><é>");
  }

  @Test
  void initWorksFromAChildClassLoader() {
    String library = Launch.jmca("classpath").run().assertClean().out().strip();
    Outcome outcome =
        Launch.jmca(
                "run",
                "-n",
                2,
                Distribution.JAVA,
                "@" + Distribution.HOME.resolve("etc/jvm.options"))
            .args("-cp", CLASSES, ChildLoaderHost.class.getName())
            .args(library + File.pathSeparator + CLASSES, HELLO)
            .run();
    assertThat(outcome.assertClean().lines())
        .containsExactlyInAnyOrder("hello 0/2 sum 1", "hello 1/2 sum 1");
  }

  @Test
  void anotherMpiOnTheClassPathIsPassedOverInSilence() throws IOException {
    Path other = folder.resolve("other");
    Path source = Files.writeString(folder.resolve("MPI.java"), "package mpi; public class MPI {}");
    Launch.command(Distribution.bin("mpijavac"), "-d", other, source).run().assertClean();
    Outcome outcome =
        Launch.jmca("run", "-n", 2, "-cp", other + File.pathSeparator + CLASSES, HELLO).run();
    assertThat(outcome.assertClean().lines()).hasSize(2);
  }

  @Test
  void twoJobsRunAtOnceAndSpareEachOthersFolders() {
    try (Running first = Launch.job(2, Hello.class).options("-J-Dawait.input=true").start()) {
      first.awaitLines("hello", 2);
      try (Running second = first.jmca("run", "-n", 2, "-cp", CLASSES, HELLO).start()) {
        assertThat(second.await().assertClean().lines()).hasSize(2);
      }
      assertThat(first.tmp().toFile().listFiles()[0].list()).hasSize(1);
      first.await().assertClean();
    }
  }

  @Test
  void tasksOfASchedulerWithNoPmiAreRefusedWithTheFlagToUse() {
    Launch task = Launch.singleton(Hello.class).env("SLURM_NTASKS", 4).env("SLURM_PROCID", 2);
    assertThat(task.run().assertFailed("4 tasks", "--mpi=pmi2").out()).isEmpty();
    assertThat(task.mca("ptl_singleton_separate_tasks", true).run().assertClean().lines())
        .containsExactly("hello 0/1 sum 0");
  }

  @Test
  void mcaOnTheCommandLineOutranksPropertyAndEnvironment() {
    Launch.job(1, Hello.class)
        .options("--mca", "pml", "ob1", "-J-Djmca.pml=property")
        .mca("pml", "environment")
        .run()
        .assertClean();
  }

  @ParameterizedTest
  @CsvSource({"pml, ob1", "ptl, singleton"})
  void aFailedInitIsReportedOnceForAllRanks(String framework, String choice) {
    Outcome outcome = Launch.job(2, Hello.class).options("-mca", framework, "nonesuch").run();
    assertThat(outcome.assertFailed("nonesuch", choice).err()).containsOnlyOnce("jmca:");
    assertThat(outcome.err().split("Exception in thread", -1)).hasSizeLessThan(3);
  }

  @Test
  void jmcaJavaBecomesTheJvm() throws IOException {
    Path source =
        Files.writeString(
            folder.resolve("Pid.java"),
            "void main() { IO.println(ProcessHandle.current().pid()); }");
    try (Running java = Launch.jmca("java", source).env("XDG_CACHE_HOME", folder).start()) {
      assertThat(java.await().assertClean().lines()).containsExactly(java.process().pid() + "");
    }
  }

  @Test
  void eachCommandHasHelp() {
    for (String verb : List.of("run", "java", "javac", "classpath")) {
      assertThat(Launch.jmca(verb, "--help").run().assertClean().out())
          .startsWith("Usage: jmca " + verb);
    }
    Launch.jmca("rnu").run().assertFailed("rnu", "run, java");
  }

  private Path jarThatRunsHello() throws IOException {
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
    manifest.getMainAttributes().put(Attributes.Name.MAIN_CLASS, HELLO);
    manifest.getMainAttributes().put(Attributes.Name.CLASS_PATH, CLASSES.toUri().toString());
    Path jar = folder.resolve("my app.jar");
    new JarOutputStream(Files.newOutputStream(jar), manifest).close();
    return jar;
  }
}
