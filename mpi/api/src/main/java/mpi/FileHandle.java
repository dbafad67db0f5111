package mpi;

import java.util.function.Consumer;
import java.util.function.Function;
import org.jmca.runtime.io.OpenFile;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;

/** What a {@link File} stands for, and where its errors go. */
abstract class FileHandle {
  final Session session;

  private final OpenFile file;
  private volatile Errhandler errhandler = Errhandler.RETURN;

  FileHandle(Session session, OpenFile file) {
    this.session = session;
    this.file = file;
  }

  /** Sets what its errors do. A file starts with {@code MPI.ERRORS_RETURN}. */
  public void setErrhandler(Errhandler errhandler) throws MPIException {
    run(
        _ -> {
          if (errhandler == null) {
            throw new MpiError(ErrorClass.ARG, "the error handler is null");
          }
          this.errhandler = errhandler;
        });
  }

  /** Its error handler. */
  public Errhandler getErrhandler() throws MPIException {
    return call(_ -> errhandler);
  }

  /** Runs its handler as if a call had failed. Under {@code MPI.ERRORS_RETURN} nothing happens. */
  public void callErrhandler(int errorCode) throws MPIException {
    String message = "the program raised error code " + errorCode + " on " + this;
    getErrhandler().handle(session, this, new MPIException(errorCode, message, null));
  }

  @Override
  public String toString() {
    return "the file " + file.name();
  }

  final <R> R call(Function<OpenFile, R> query) throws MPIException {
    session.check();
    if (!file.isOpen()) {
      throw new MPIException(new MpiError(ErrorClass.FILE, this + " has been closed"));
    }
    try {
      return query.apply(file);
    } catch (MpiError e) {
      throw fail(new MPIException(e));
    }
  }

  final void run(Consumer<OpenFile> action) throws MPIException {
    call(
        open -> {
          action.accept(open);
          return open;
        });
  }

  /** Hands an error to the handler, and returns it for the caller to throw. */
  final MPIException fail(MPIException error) throws MPIException {
    errhandler.handle(session, this, error);
    return error;
  }
}
