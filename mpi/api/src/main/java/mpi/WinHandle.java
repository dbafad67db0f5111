package mpi;

import org.jmca.runtime.osc.Window;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jspecify.annotations.Nullable;

/** What a {@link Win} stands for, and where its errors go. */
abstract class WinHandle {
  @FunctionalInterface
  interface Query<R extends @Nullable Object> {
    R on(Window window) throws MPIException;
  }

  @FunctionalInterface
  interface Action {
    void on(Window window) throws MPIException;
  }

  final Session session;
  private volatile @Nullable Window bound;
  private volatile Errhandler errhandler = Errhandler.FATAL;

  WinHandle(Session session, Window window) {
    this.session = session;
    this.bound = window;
  }

  /** Whether it has been freed. */
  public boolean isNull() {
    return bound == null;
  }

  /** Sets what its errors do. At first they are fatal, whatever its communicator's are. */
  public void setErrhandler(Errhandler errhandler) throws MPIException {
    open();
    if (errhandler == null) {
      throw fail(new MpiError(ErrorClass.ARG, "the error handler is null"));
    }
    this.errhandler = errhandler;
  }

  /** Its error handler. */
  public Errhandler getErrhandler() throws MPIException {
    open();
    return errhandler;
  }

  /** Runs its handler as if a call had failed. Under {@code MPI.ERRORS_RETURN} nothing happens. */
  public void callErrhandler(int errorCode) throws MPIException {
    String message = "the program raised error code " + errorCode + " on " + open();
    errhandler.handle(session, this, new MPIException(errorCode, message, null));
  }

  @Override
  public String toString() {
    Window window = bound;
    return window == null ? "a window that has been freed" : window.toString();
  }

  /** The window behind a usable handle. */
  final Window open() throws MPIException {
    session.check();
    Window window = bound;
    if (window == null) {
      throw session.world().fail(new MpiError(ErrorClass.WIN, "the window has been freed"));
    }
    return window;
  }

  final <R extends @Nullable Object> R call(Query<R> query) throws MPIException {
    Window window = open();
    try {
      return query.on(window);
    } catch (MpiError e) {
      throw fail(e);
    }
  }

  final void run(Action action) throws MPIException {
    Window window = open();
    try {
      action.on(window);
    } catch (MpiError e) {
      throw fail(e);
    }
  }

  /** Hands an error to the handler, and returns it for the caller to throw. */
  final MPIException fail(MpiError error) throws MPIException {
    Window window = bound;
    return fail(new MPIException(window == null ? error : window.explain(error)));
  }

  final MPIException fail(MPIException error) throws MPIException {
    if (session.isOpen()) {
      errhandler.handle(session, this, error);
    }
    return error;
  }

  /** Makes the handle null, and returns whether this call was the one to do so. */
  final synchronized boolean unbind() {
    boolean wasBound = bound != null;
    bound = null;
    return wasBound;
  }
}
