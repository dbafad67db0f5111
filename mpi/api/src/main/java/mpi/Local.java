package mpi;

import org.jmca.spi.MpiError;
import org.jspecify.annotations.Nullable;

/**
 * Runs a call that belongs to no communicator: MPI must be active, and errors go to its handler.
 */
final class Local {
  @FunctionalInterface
  interface Query<R extends @Nullable Object> {
    R get() throws MPIException;
  }

  @FunctionalInterface
  interface Action {
    void run() throws MPIException;
  }

  private Local() {}

  static <R extends @Nullable Object> R get(Query<R> query) throws MPIException {
    MPI.check();
    try {
      return query.get();
    } catch (MpiError e) {
      throw MPI.fail(e);
    }
  }

  static void run(Action action) throws MPIException {
    MPI.check();
    try {
      action.run();
    } catch (MpiError e) {
      throw MPI.fail(e);
    }
  }
}
