package org.jmca.itests.fault;

import static org.jmca.itests.harness.Cases.fails;

import java.lang.reflect.InvocationTargetException;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import mpi.Comm;
import mpi.Group;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** What the programs that lose ranks have in common. */
final class Survival {
  static final String DONE = "survived";

  private Survival() {}

  /** Ends this process with no word to anyone, and the status of SIGKILL. */
  static void die() {
    Runtime.getRuntime().halt(137);
  }

  static void dieIf(boolean condition) {
    if (condition) {
      die();
    }
  }

  static void awaitFailures(Comm comm, int count) throws MPIException {
    while (comm.getFailed().getSize() < count) {
      LockSupport.parkNanos(1_000_000);
    }
  }

  /** Their ranks in the communicator. */
  static int[] failedRanks(Comm comm) throws MPIException {
    Group failed = comm.getFailed();
    return Group.translateRanks(
        failed, IntStream.range(0, failed.getSize()).toArray(), comm.getGroup());
  }

  static void needsDeadRank(ThrowingCallable call) {
    fails(MPI.ERR_PROC_FAILED, "has died", call);
  }

  static void isRevoked(ThrowingCallable call) {
    fails(MPI.ERR_REVOKED, "has been revoked", call);
  }

  /** Throws any error but that of a death or a revocation. */
  static void requireFault(MPIException error) throws MPIException {
    Throwable first = error.getErrorClass() == MPI.ERR_IN_STATUS ? error.getCause() : error;
    int errorClass = ((MPIException) first).getErrorClass();
    if (errorClass < MPI.ERR_PROC_FAILED || errorClass > MPI.ERR_REVOKED) {
      throw error;
    }
  }

  /** Runs the named static methods of a class in turn, each on the ranks that are left. */
  static void play(Class<?> scenes, String[] names) throws Throwable {
    MPI.InitThread(names, MPI.THREAD_MULTIPLE);
    MPI.COMM_WORLD.setErrhandler(MPI.ERRORS_RETURN);
    try {
      for (String name : names) {
        try (Intracomm comm = MPI.COMM_WORLD.shrink()) {
          comm.setName(name);
          scenes.getDeclaredMethod(name, Intracomm.class).invoke(null, comm);
        }
      }
    } catch (InvocationTargetException failure) {
      // An uncaught exception would only be one more death.
      failure.getCause().printStackTrace();
      MPI.COMM_WORLD.abort(1);
    }
    MPI.Finalize();
    System.out.println(DONE);
  }
}
