package org.jmca.itests.threads;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import mpi.Datatype;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Session;
import org.jmca.junit.MpiTest;
import org.junit.jupiter.api.io.TempDir;

class MpiTestIT {
  @MpiTest(ranks = {1, 2, 5})
  void everyRankRunsTheMethod(Intracomm world) throws MPIException {
    int[] ranks = {1 << world.getRank()};
    world.allReduce(ranks, 1, MPI.INT, MPI.SUM);
    assertThat(ranks[0]).isEqualTo((1 << world.getSize()) - 1);
  }

  @MpiTest
  void datatypesWorkAndErrorsThrow(Session session) throws MPIException {
    try (Datatype pair = Datatype.createContiguous(2, MPI.INT)) {
      pair.commit();
      assertThatThrownBy(() -> session.world().send(new int[2], 1, pair, 7, 0))
          .isInstanceOfSatisfying(
              MPIException.class, e -> assertThat(e.getErrorCode()).isEqualTo(MPI.ERR_RANK));
    }
  }

  @MpiTest(ranks = 3)
  void otherParametersAreResolvedOnceForAllRanks(@TempDir Path folder, Intracomm world)
      throws Exception {
    Files.createFile(folder.resolve("of-" + world.getRank()));
    world.barrier();
    assertThat(folder.toFile().list()).containsExactlyInAnyOrder("of-0", "of-1", "of-2");
  }
}
