package org.jmca.itests.packages;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.jmca.itests.harness.Distribution;
import org.jmca.itests.harness.Launch;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Programs that are no plain class path: a named module, and a jar for Spring Boot's launcher. */
class ModulesAndBootIT {
  private static final Path JDK = Path.of(System.getProperty("java.home"), "bin");
  private static final Path LIB = Distribution.HOME.resolve("lib");

  @TempDir static Path folder;

  @BeforeAll
  static void compile() throws IOException {
    Files.writeString(folder.resolve("module-info.java"), "module app { requires jmca.api; }");
    Files.writeString(
        folder.resolve("Main.java"),
        """
        package demo;

        import mpi.*;

        public class Main {
          record Note(int ranks) implements java.io.Serializable {}

          public static void main(String[] args) throws MPIException {
            MPI.Init(args);
            int[] sum = {1};
            MPI.COMM_WORLD.allReduce(sum, 1, MPI.INT, MPI.SUM);
            Win.allocate(8, 1, MPI.INFO_NULL, MPI.COMM_WORLD).free();
            Module support = ModuleLayer.boot().findModule("jmca.support").orElse(MPI.class.getModule());
            System.out.println(MPI.COMM_WORLD.allGatherObject(new Note(sum[0])).getFirst() + " " + MPI.class.getModule().getName()
                + " " + support.isNativeAccessEnabled() + " " + MPI.getLibVersion());
            MPI.Finalize();
          }
        }
        """);
    Launch.jmca("javac", "-d", "app", "module-info.java", "Main.java")
        .in(folder)
        .run()
        .assertClean();
  }

  private static List<String> lines(Launch launch) {
    return launch.in(folder).run().assertClean().lines().stream()
        .map(line -> line.replaceFirst(" jmca \\d\\S+$", ""))
        .toList();
  }

  @Test
  void eachJarNamesItsModuleAsTheJdkWouldHave() throws IOException {
    try (Stream<Path> files = Files.walk(Distribution.HOME)) {
      List<Path> jars =
          files
              .filter(file -> file.toString().matches(".*/(lib|mpj|components)/j?mca-.*\\.jar"))
              .toList();
      assertThat(jars)
          .hasSizeGreaterThan(30)
          .allSatisfy(
              path -> {
                try (JarFile jar = new JarFile(path.toFile())) {
                  assertThat(
                          jar.getManifest().getMainAttributes().getValue("Automatic-Module-Name"))
                      .isEqualTo(
                          path.getFileName().toString().replace(".jar", "").replace('-', '.'));
                }
              });
    }
  }

  @Test
  void aModuleRunsWithNoFurtherFlag() {
    String path = "app" + File.pathSeparator + LIB;
    assertThat(lines(Launch.command(JDK.resolve("java"), "-p", path, "-m", "app/demo.Main")))
        .containsExactly("Note[ranks=1] jmca.api false");
    assertThat(
            lines(
                Launch.jmca(
                    "run",
                    "-n",
                    1,
                    "java",
                    "-p",
                    path,
                    "-m",
                    "app/demo.Main",
                    ":",
                    "-n",
                    1,
                    "java",
                    "-p",
                    "app",
                    "-m",
                    "app/demo.Main")))
        .containsExactly("Note[ranks=2] jmca.api true", "Note[ranks=2] jmca.api true");
  }

  @Test
  void aBootJarRunsThoughItHoldsTheLibraryToo() throws IOException {
    Path content = Files.createDirectory(folder.resolve("boot"));
    Path loader =
        Distribution.TEST_CLASSES.resolveSibling("downloads/spring-boot-loader-3.5.16.jar");
    String pack =
        """
        jar=$0; "$jar" -xf "$1"; mkdir -p BOOT-INF/classes BOOT-INF/lib
        cp -R ../app/demo BOOT-INF/classes; cp "$2"/*mca-*.jar BOOT-INF/lib
        printf 'Main-Class: org.springframework.boot.loader.launch.JarLauncher\\nStart-Class: demo.Main\\n' >../manifest
        "$jar" -c0fm ../boot.jar ../manifest .
        """;
    Launch.command("sh", "-ec", pack, JDK.resolve("jar"), loader, LIB)
        .in(content)
        .run()
        .assertClean();
    assertThat(lines(Launch.jmca("run", "-n", 2, "boot.jar")))
        .containsExactly("Note[ranks=2] null true", "Note[ranks=2] null true");
  }
}
