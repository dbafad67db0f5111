package example;

import static org.junit.jupiter.api.Assertions.assertEquals;

import mpi.Intracomm;
import mpi.MPIException;
import org.jmca.junit.MpiTest;

class SumTest {
  @MpiTest(ranks = {1, 2, 5})
  void everyRankGetsTheWholeSum(Intracomm world) throws MPIException {
    assertEquals(55, Sum.upTo(world.getRank() == 0 ? 10 : -1, world));
  }
}
