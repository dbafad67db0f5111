package mpi;

import org.jspecify.annotations.Nullable;

/**
 * What happens when a call fails: {@link MPI#ERRORS_ARE_FATAL}, {@link MPI#ERRORS_ABORT}, {@link
 * MPI#ERRORS_RETURN}, or a lambda given to {@link Comm#createErrhandler}. It belongs to no session.
 */
public final class Errhandler {
  static final Errhandler FATAL = new Errhandler(true, null);
  static final Errhandler ABORT = new Errhandler(true, null);
  static final Errhandler RETURN = new Errhandler(false, null);

  /** A program's own reaction to the errors of one kind of handle. */
  @FunctionalInterface
  public interface Callback<T> {
    /**
     * Runs in the thread whose call failed, and may call MPI. If it returns, that call throws
     * {@code error}; it may throw something else instead.
     */
    void handle(T source, MPIException error) throws MPIException;
  }

  private final boolean fatal;
  private final @Nullable Callback<Object> callback;

  private Errhandler(boolean fatal, @Nullable Callback<Object> callback) {
    this.fatal = fatal;
    this.callback = callback;
  }

  static <T> Errhandler of(Class<T> kind, Callback<? super T> callback) {
    return new Errhandler(false, (source, error) -> callback.handle(kind.cast(source), error));
  }

  /** Reacts to an error of a handle. If this returns, the failed call throws the error. */
  void handle(Session session, Object source, MPIException error) throws MPIException {
    if (fatal) {
      session.endJobIfOwned(error);
      throw error;
    }
    if (callback != null) {
      callback.handle(source, error);
    }
  }
}
