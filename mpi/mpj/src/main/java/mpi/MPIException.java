package mpi;

import java.util.function.Supplier;
import mpjdev.MPJDevException;
import org.jmca.spi.MpiError;
import org.jspecify.annotations.Nullable;

/** What every failed call throws. */
public class MPIException extends MPJDevException {
  private static final long serialVersionUID = 1L;

  public MPIException() {}

  public MPIException(String message) {
    super(message);
  }

  public MPIException(Throwable cause) {
    super(cause);
  }

  static MPIException of(MpiError error) {
    MPIException exception = new MPIException(String.valueOf(error.getMessage()));
    exception.initCause(error);
    return exception;
  }

  /** Runs a call into the runtime, and translates its failure. */
  static <R extends @Nullable Object> R guard(Supplier<R> call) {
    try {
      return call.get();
    } catch (MpiError e) {
      throw of(e);
    }
  }

  static void guardVoid(Runnable call) {
    try {
      call.run();
    } catch (MpiError e) {
      throw of(e);
    }
  }
}
