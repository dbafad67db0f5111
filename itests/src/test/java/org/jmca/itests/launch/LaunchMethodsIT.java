package org.jmca.itests.launch;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import mpi.MPI;
import mpi.MPIException;
import org.jmca.itests.harness.Distribution;
import org.jmca.itests.harness.Launch;
import org.jmca.itests.harness.TestBundles;
import org.jmca.itests.mca.rivals.Plugins;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Both jmca run and spawn select from the plm framework. */
class LaunchMethodsIT {
  @TempDir Path folder;
  private String path;

  static final class Spawning {
    public static void main(String[] args) throws MPIException {
      MPI.Init(args);
      MPI.COMM_WORLD.setErrhandler(MPI.ERRORS_RETURN);
      try {
        MPI.COMM_WORLD.spawn("worker", new String[0], 1, MPI.INFO_NULL, 0, null);
      } catch (MPIException e) {
        System.out.println(e.getMessage());
      }
      MPI.Finalize();
    }
  }

  @BeforeEach
  void addAComponent() throws IOException {
    TestBundles.component(folder, Plugins.Idle.class, "1.0.0");
    path = Distribution.HOME.resolve("components") + File.pathSeparator + folder;
  }

  @Test
  void theLauncherTakesTheBestOrTheOneThatIsNamed() {
    Launch.jmca("run", "-n", 1, "true")
        .mca("mca_base_component_path", path)
        .run()
        .assertFailed("plm/idle launches nothing");
    Launch.jmca("run", "--mca", "plm", "local", "-n", 1, "true")
        .mca("mca_base_component_path", path)
        .run()
        .assertClean();
    Launch.jmca("run", "--mca", "plm", "^local", "-n", 1, "true").run().assertFailed("plm/local");
    Launch.jmca("run", "--mca", "plm", "lokal", "-n", 1, "true")
        .run()
        .assertFailed("lokal", "local");
  }

  @Test
  void ranksNeedNotHaveTheLaunchersComponent() throws IOException {
    Path few = Files.createDirectory(folder.resolve("few"));
    for (String name : List.of("btl-self", "pml-ob1", "coll-basic", "ptl-tcp")) {
      String jar = "mca-" + name + ".jar";
      Files.copy(Distribution.HOME.resolve("components/" + jar), few.resolve(jar));
    }
    assertThat(
            Launch.job(1, Spawning.class)
                .mca("plm", "rsh")
                .mca("mca_base_component_path", few)
                .run()
                .assertClean()
                .out())
        .contains("MPI_ERR_SPAWN", "rsh");
  }

  @Test
  void soDoesASpawn() {
    assertThat(
            Launch.singleton(Spawning.class)
                .mca("mca_base_component_path", path)
                .run()
                .assertClean()
                .out())
        .contains("MPI_ERR_SPAWN", "plm/idle does not spawn worker");
    assertThat(Launch.singleton(Spawning.class).mca("plm", "^local").run().assertClean().out())
        .contains("MPI_ERR_SPAWN", "plm/local");
  }
}
