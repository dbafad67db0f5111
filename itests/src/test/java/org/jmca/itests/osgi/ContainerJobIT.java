package org.jmca.itests.osgi;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.spi.ToolProvider;
import org.jmca.itests.harness.Distribution;
import org.jmca.itests.harness.Launch;
import org.jmca.itests.harness.Needs;
import org.jmca.itests.harness.Outcome;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A job of a Felix and an Equinox, each inside a program that outlives it. */
class ContainerJobIT {
  private static final List<String> FRAMEWORKS =
      List.of("org.apache.felix.main-7.0.5.jar", "org.eclipse.osgi-3.24.300.jar");

  @TempDir static Path folder;
  private static Path application;

  @BeforeAll
  static void buildTheApplication() throws IOException {
    Needs.that(Files.exists(Path.of("/proc/self/maps")), "/proc");
    application = folder.resolve("application.jar");
    Path manifest =
        Files.writeString(
            folder.resolve("manifest"),
            """
            Bundle-ManifestVersion: 2
            Bundle-SymbolicName: application
            Import-Package: mpi,org.osgi.framework
            """);
    String classes = Distribution.TEST_CLASSES.toString();
    String[] words = {
      "-cfm", application + "", manifest + "", "-C", classes, "org/jmca/itests/osgi/app"
    };
    assertThat(ToolProvider.findFirst("jar").orElseThrow().run(System.out, System.err, words))
        .isZero();
  }

  @Test
  void stoppingTheContainersWakesTheirCallsAndLeavesNoThreadMappingOrSocket() throws IOException {
    assertThat(run("", true).err().lines())
        .filteredOn(line -> line.startsWith("woken: "))
        .hasSize(2)
        .allMatch(line -> line.contains("MPI is finalized"));
  }

  @Test
  void eitherContainerRestartsUpdatesAndReinstallsComponentsUnderTraffic() throws IOException {
    run("btl.sm,pml.ob1,coll.sm,coll.basic,ptl.tcp", false).assertClean();
  }

  private static Outcome run(String cycled, boolean blocked) throws IOException {
    Launch job = Launch.jmca("run").limit(Duration.ofSeconds(240));
    for (String framework : FRAMEWORKS) {
      String classPath =
          String.join(
              File.pathSeparator,
              Bundles.DOWNLOADS.resolve(framework).toString(),
              Distribution.HOME.resolve("lib/slf4j-api.jar").toString(),
              Distribution.TEST_CLASSES.toString());
      job.args("-n", 1, Path.of(System.getProperty("java.home"), "bin", "java"))
          .args("@" + Distribution.HOME.resolve("etc/jvm.options"), "-Dcycled=" + cycled)
          .args("-Dblocked=" + blocked)
          .args("-cp", classPath, Host.class.getName(), folder)
          .args(Bundles.ofDistribution().toArray())
          .args(application);
      if (!framework.equals(FRAMEWORKS.getLast())) {
        job.args(":");
      }
    }
    Outcome outcome = job.run().assertStatus(0);
    String held = "held [descriptor, mapping, thread]";
    assertThat(outcome.lines())
        .as(outcome.toString())
        .containsExactlyInAnyOrder("rank 0 of 2", "rank 1 of 2", held, held, "left []", "left []");
    return outcome;
  }
}
