package org.jmca.itests.swap;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.jmca.itests.harness.Launch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A container changes a bundle on one rank. {@link SoakIT} has those that stop and come back. */
class ContainerCommandsIT {
  @Test
  void trafficMovesToTheTransportThatIsLeft() {
    assertThat(
            Launch.job(3, Bereaved.class, "btl/sm").withNothingLinked().run().assertClean().out())
        .containsPattern("ranks 0,2 +to rank 1 +btl/tcp .*the peer has no btl/sm")
        .containsPattern("rank 0 +to rank 2 +btl/sm")
        .containsPattern("btl/sm +\\S+ +stopped +rank 1 +the container of rank 1 stopped");
  }

  @Test
  void anotherVersionOnOneRankTakesOverAndGivesBack(@TempDir Path folder) throws IOException {
    Path jar = Jars.edited(folder, "btl/sm", headers -> headers.putValue("Bundle-Version", "2.0"));
    assertThat(
            Launch.job(2, TwoVersions.class, jar.toUri().toString())
                .withNothingLinked()
                .run()
                .assertClean()
                .out())
        .containsPattern("(?s)rank 1 +to rank 0 +btl/sm 2.0.0.*rank 1 +to rank 0 +btl/sm (?!2)");
  }

  @Test
  void aCollComponentIsDeselectedOnEveryMember() {
    assertThat(
            Launch.job(3, Bereaved.class, "coll/tuned")
                .withNothingLinked()
                .run()
                .assertClean()
                .out())
        .containsPattern("coll/tuned +\\S+ +open +ranks 0,2")
        .doesNotContainPattern("MPI_COMM_WORLD +coll/tuned");
  }

  @ParameterizedTest
  @ValueSource(strings = {"btl/sm", "pml/ob1", "coll/basic", "ptl/tcp"})
  void whatWaitsInVainFailsAndNamesTheBundle(String component) {
    Launch.job(2, Bereaved.class, component)
        .withNothingLinked()
        .mca("btl", "sm")
        .mca("mpi_successor_timeout", 1)
        .run()
        .assertFailed("has waited 1 s", Jars.shipped(component).getFileName().toString());
  }
}
