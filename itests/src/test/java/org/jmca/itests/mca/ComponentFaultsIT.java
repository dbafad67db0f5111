package org.jmca.itests.mca;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import mpi.MPI;
import mpi.MPIException;
import org.jmca.itests.harness.Distribution;
import org.jmca.itests.harness.Launch;
import org.jmca.itests.harness.Outcome;
import org.jmca.itests.mca.faulty.FaultyColl;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whole jobs with bad components and bad parameters. */
class ComponentFaultsIT {
  private static final Path COMPONENTS = Distribution.HOME.resolve("components");
  private static final Path COLL_SELF = COMPONENTS.resolve("mca-coll-self.jar");

  @TempDir Path folder;

  /** Rank 0 prints how many ranks there are, as an allReduce counts them. */
  public static final class Count {
    private Count() {}

    public static void main(String[] args) throws MPIException {
      MPI.Init(args);
      int[] ranks = {1};
      MPI.COMM_WORLD.allReduce(ranks, 1, MPI.INT, MPI.SUM);
      if (MPI.COMM_WORLD.getRank() == 0) {
        System.out.println(ranks[0]);
      }
      MPI.Finalize();
    }
  }

  private Launch job() {
    return Launch.job(2, Count.class)
        .mca("mca_base_component_path", COMPONENTS + File.pathSeparator + folder);
  }

  private Launch faultyJob(String phase) throws IOException {
    EditedJars.copy(
        COLL_SELF,
        folder.resolve("mca-coll-faulty.jar"),
        header ->
            header
                .replaceAll("name=\"?self\"?", "name=faulty")
                .replaceAll("class=\"[^\"]*\"", "class=" + FaultyColl.class.getName()),
        FaultyColl.class);
    return job().options("--mca", "coll_faulty_phase", phase);
  }

  private static Outcome survives(Launch job) {
    Outcome outcome = job.run().assertStatus(0);
    assertThat(outcome.lines()).containsExactly("2");
    return outcome;
  }

  @ParameterizedTest
  @ValueSource(strings = {"register", "open", "query", "close"})
  void aComponentThatThrowsIsNamedOnceAndTheJobGoesOn(String phase) throws IOException {
    assertThat(survives(faultyJob(phase)).err().lines())
        .singleElement()
        .asString()
        .contains("coll/faulty", "failed in " + phase, "planned failure");
  }

  @Test
  void theGuardFailsTheJobAndNamesTheOwner() throws IOException {
    faultyJob("leak")
        .mca("mca_base_guard", true)
        .run()
        .assertFailed("pool scraps of coll/faulty leaked 1 item");
  }

  @Test
  void badBundlesAndAMistypedNameGetOneLineEach() throws IOException {
    EditedJars.copy(COLL_SELF, folder.resolve("mca-coll-future.jar"), EditedJars::fromTheFuture);
    Files.copy(COLL_SELF, folder.resolve("mca-ptl-other.jar"));
    Launch job =
        job().options("--mca", "btl_sm_eager_limt", "4k").env("OMPI_MCA_btl_openib_allow_ib", 1);
    assertThat(survives(job).err().lines())
        .satisfiesExactlyInAnyOrder(
            line -> assertThat(line).contains("coll/future", "7.0.0", "has 1.1.0"),
            line -> assertThat(line).contains("'ptl/other'", "'coll/self'"),
            line ->
                assertThat(line)
                    .contains("btl_sm_eager_limt", "nearest name is btl_sm_eager_limit"));
  }

  @Test
  void anUnknownComponentFailsWithTheValidOnes() {
    job().options("--mca", "btl", "shm").run().assertFailed("no btl component 'shm'", "self, sm");
  }

  @Test
  void withNoUsableComponentInitListsEachCandidate() {
    job()
        .mca("pml", "^ob1")
        .run()
        .assertFailed("no pml component can serve", "pml/ob1: excluded by pml=^ob1");
  }

  @Test
  void aFileSavedOnWindowsWorksUnderTheGuardAndJunkNamesItsLine() throws IOException {
    Path file = folder.resolve("my.conf");
    Files.writeString(
        file, "\ufeff# mine\r\n\r\nbtl = \"vader\" # one host\r\nmca_base_guard = TRUE\r\n");
    survives(job().options("--tune", file)).assertClean();
    Files.writeString(file, "btl = sm\nbtl tcp\n");
    job().mca("mca_base_param_files", file).run().assertFailed(file + ":2: ");
  }
}
