package org.jmca.itests.datatype;

import mpi.Datatype;
import mpi.MPI;
import mpi.MPIException;
import org.jmca.itests.harness.Cases;
import org.jmca.junit.MpiTest;

class DistributionsIT {
  @MpiTest(ranks = 1)
  void aBadDistributedArrayIsRefusedWithTheReason() {
    int[] block = {MPI.DISTRIBUTE_BLOCK};
    Cases.fails(
        MPI.ERR_ARG, "neither ORDER_C", () -> darray(block, MPI.DISTRIBUTE_DFLT_DARG, 2, 99));
    Cases.fails(
        MPI.ERR_ARG,
        "0 distributions",
        () -> darray(new int[0], MPI.DISTRIBUTE_DFLT_DARG, 2, MPI.ORDER_C));
    Cases.fails(
        MPI.ERR_ARG,
        "does not have 2 ranks",
        () -> darray(block, MPI.DISTRIBUTE_DFLT_DARG, 3, MPI.ORDER_C));
    Cases.fails(
        MPI.ERR_ARG,
        "not distributed",
        () -> darray(new int[] {MPI.DISTRIBUTE_NONE}, MPI.DISTRIBUTE_DFLT_DARG, 2, MPI.ORDER_C));
    Cases.fails(MPI.ERR_ARG, "dimension 0", () -> darray(block, 1, 2, MPI.ORDER_C));
    Cases.fails(MPI.ERR_ARG, "77", () -> darray(new int[] {77}, 1, 2, MPI.ORDER_C));
  }

  /** Eight ints over two ranks. */
  private static void darray(int[] distribution, int block, int grid, int order)
      throws MPIException {
    Datatype.createDarray(
        2, 0, new int[] {8}, distribution, new int[] {block}, new int[] {grid}, order, MPI.INT);
  }
}
