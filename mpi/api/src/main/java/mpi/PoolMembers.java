package mpi;

import org.jmca.spi.ErrorClass;
import org.jmca.spi.Members;
import org.jmca.spi.MpiError;

/**
 * The ranks of a pool, on a communicator of its own.
 *
 * @param threads what each offers, by its rank there; 0 for one that is no worker
 */
@SuppressWarnings("ArrayRecordComponent") // never compared
record PoolMembers(Intracomm own, int[] threads) implements AutoCloseable {
  private static final int GATHERED = 1;
  private static final int UNREVOKED = 2;

  /** Collective. In a job that survives failures, the pool is of the living. */
  static PoolMembers meet(Intracomm comm, int threads) throws MPIException {
    PoolMembers members =
        comm.session.rank().survivesFailures() ? ofSurvivors(comm, threads) : ofAll(comm, threads);
    try {
      members.check(comm);
      return members;
    } catch (MpiError e) {
      members.close();
      throw comm.fail(e);
    }
  }

  @Override
  public void close() throws MPIException {
    own.close();
  }

  private static PoolMembers ofAll(Intracomm comm, int threads) throws MPIException {
    Intracomm own = comm.create(comm.getGroup());
    PoolMembers members = new PoolMembers(own, new int[own.getSize()]);
    try {
      own.allGather(new int[] {threads}, members.threads);
      return members;
    } catch (MPIException e) {
      members.close();
      throw e;
    }
  }

  private static PoolMembers ofSurvivors(Intracomm comm, int threads) throws MPIException {
    while (true) {
      Intracomm own = comm.shrink();
      own.setErrhandler(MPI.ERRORS_RETURN);
      PoolMembers members = new PoolMembers(own, new int[own.getSize()]);
      try {
        int agreed = own.agree(members.tryGather(threads) | (comm.isRevoked() ? 0 : UNREVOKED));
        if ((agreed & UNREVOKED) == 0) {
          throw new MPIException(new MpiError(ErrorClass.REVOKED, comm + " has been revoked"));
        } else if ((agreed & GATHERED) != 0) {
          return members;
        }
      } catch (MPIException e) {
        if (e.getErrorClass() != MPI.ERR_PROC_FAILED) {
          members.close();
          throw comm.fail(e);
        }
      }
      members.close();
    }
  }

  private int tryGather(int offered) throws MPIException {
    try {
      own.allGather(new int[] {offered}, threads);
      return GATHERED;
    } catch (MPIException e) {
      if (e.getErrorClass() != MPI.ERR_PROC_FAILED) {
        throw e;
      }
      return 0;
    }
  }

  private void check(Intracomm comm) throws MPIException {
    Members all = comm.open().view().local();
    Members present = own.open().view().local();
    if (present.peer(0) != all.peer(0)) {
      throw new MpiError(
          ErrorClass.PROC_FAILED, "rank 0 of " + comm + " has died, so it has no pool");
    }
    for (int rank = Math.min(1, threads.length - 1); rank < threads.length; rank++) {
      if (threads[rank] < 1) {
        throw new MpiError(
            ErrorClass.ARG,
            "rank %d offers the pool %d threads"
                .formatted(all.rankOf(present.peer(rank)), threads[rank]));
      }
    }
    threads[0] = threads.length == 1 ? threads[0] : 0;
  }
}
