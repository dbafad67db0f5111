package org.jmca.itests.launch;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.jmca.itests.harness.Distribution;
import org.jmca.itests.harness.Launch;
import org.jmca.itests.harness.Outcome;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A program with an old SLF4J and an old Felix gets those, and jmca works beside them. */
class OwnLibrariesIT {
  private static final Path DOWNLOADS = Distribution.TEST_CLASSES.resolveSibling("downloads");

  /** What that Felix needs on any recent JDK. */
  private static final String OPENS =
      "--add-opens=java.base/java.net=ALL-UNNAMED --add-opens=java.base/java.security=ALL-UNNAMED";

  private static final String PROGRAM =
      """
      import java.util.Map;
      import mpi.MPI;
      import org.osgi.framework.launch.FrameworkFactory;

      public class Own {
        public static void main(String[] args) throws Exception {
          MPI.Init(args);
          int rank = MPI.COMM_WORLD.getRank();
          System.setProperty("org.slf4j.simpleLogger.logFile", "System.out");
          System.setProperty("org.slf4j.simpleLogger.showThreadName", "false");
          var felix = java.util.ServiceLoader.load(FrameworkFactory.class).findFirst().get()
              .newFramework(Map.of("org.osgi.framework.storage", "felix-" + rank,
                  "felix.service.urlhandlers", "false"));
          felix.start();
          int[] sum = {1};
          MPI.COMM_WORLD.allReduce(sum, 1, MPI.INT, MPI.SUM);
          org.slf4j.LoggerFactory.getLogger("own").info("Felix {} on {}", felix.getVersion(), sum[0]);
          felix.stop();
          felix.waitForStop(0);
          MPI.Finalize();
        }
      }
      """;

  @TempDir static Path folder;
  private static String classPath;

  @BeforeAll
  static void compile() throws IOException {
    classPath =
        String.join(
            File.pathSeparator,
            folder.toString(),
            DOWNLOADS.resolve("slf4j-api-1.7.36.jar").toString(),
            DOWNLOADS.resolve("slf4j-simple-1.7.36.jar").toString(),
            DOWNLOADS.resolve("org.apache.felix.framework-4.0.3.jar").toString());
    Files.writeString(folder.resolve("opens"), OPENS);
    Path source = Files.writeString(folder.resolve("Own.java"), PROGRAM);
    Launch.jmca("javac", "-cp", classPath, source).run().assertClean();
  }

  private static String library() {
    return Launch.jmca("classpath").run().assertClean().out().strip();
  }

  @Test
  void theLibraryHasNoClassOrResourceThatCouldHideAProgramsOwn() throws IOException {
    List<String> names = new ArrayList<>();
    for (String file : library().split(File.pathSeparator, -1)) {
      try (JarFile jar = new JarFile(file)) {
        jar.stream().filter(e -> !e.isDirectory()).map(JarEntry::getName).forEach(names::add);
      }
    }
    assertThat(names)
        .contains("mpi/MPI.class")
        .filteredOn(name -> !name.matches("(mpi|org/jmca|META-INF/maven/org.jmca)/.*"))
        .containsOnly(JarFile.MANIFEST_NAME);
  }

  @Test
  void theyWinWhereverTheyStandOnTheClassPathAndInAChildLoader() {
    Outcome outcome =
        Launch.jmca("run", "-n", 1, "-J@opens", "-cp", classPath, "Own")
            .args(
                ":", "-n", 1, Distribution.JAVA, "@" + Distribution.HOME.resolve("etc/jvm.options"))
            .args("@opens", "-cp", classPath + File.pathSeparator + library(), "Own")
            .args(
                ":",
                "-n",
                1,
                "-J@opens",
                "-cp",
                Distribution.TEST_CLASSES,
                Nesting.class.getName(),
                classPath)
            .in(folder)
            .run();
    assertThat(outcome.assertClean().lines())
        .hasSize(3)
        .containsOnly("INFO own - Felix 4.0.3 on 3");
  }

  @Test
  void theyWinInThreadRanks() {
    Launch job =
        Launch.jmca("run", "--threads", "-n", 2, "-J@opens", "-cp", classPath, "Own").in(folder);
    assertThat(job.run().assertClean().lines())
        .hasSize(2)
        .containsOnly("INFO own - Felix 4.0.3 on 2");
  }

  @Test
  void ourWarningsGoToTheProgramsProvider() {
    Launch job =
        Launch.jmca("java", "-Djmca.no_such=1", "@opens", "-cp", classPath, "Own").in(folder);
    assertThat(job.run().assertStatus(0).err())
        .contains("WARN org.jmca.mca - mca: unknown parameter no_such", "INFO own - Felix 4.0.3");
  }

  /** As an executable jar's launcher does, it gives the program a loader that asks ours first. */
  public static final class Nesting {
    public static void main(String[] args) throws Exception {
      List<URL> urls = new ArrayList<>();
      for (String entry : args[0].split(File.pathSeparator, -1)) {
        urls.add(Path.of(entry).toUri().toURL());
      }
      try (var loader = new URLClassLoader(urls.toArray(URL[]::new))) {
        Thread.currentThread().setContextClassLoader(loader);
        loader.loadClass("Own").getMethod("main", String[].class).invoke(null, (Object) args);
      }
    }
  }
}
