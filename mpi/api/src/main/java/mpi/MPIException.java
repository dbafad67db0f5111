package mpi;

import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jspecify.annotations.Nullable;

/**
 * A failed MPI call. The message names the error class and the values at fault, such as {@code
 * MPI_ERR_RANK: invalid rank: ...}.
 */
public final class MPIException extends Exception {
  private static final long serialVersionUID = 1L;

  /** The error's code, which is also its class. */
  private final int code;

  private transient Status @Nullable [] statuses;

  /** An exception with error class 0. */
  public MPIException(String message) {
    this(0, message, null);
  }

  /** An exception with error class 0. */
  public MPIException(Throwable cause) {
    this(0, String.valueOf(cause), cause);
  }

  MPIException(MpiError error) {
    this(error.errorClass().code(), error.getMessage(), error.getCause());
    for (Throwable later : error.getSuppressed()) {
      addSuppressed(later);
    }
  }

  /** The failure of a call that completes several requests. The first that failed is its cause. */
  MPIException(int index, MPIException first, Status[] statuses) {
    this(
        ErrorClass.IN_STATUS.code(),
        ErrorClass.IN_STATUS.describe() + ": request " + index + " has " + first.getMessage(),
        first);
    this.statuses = statuses;
  }

  MPIException(int code, @Nullable String message, @Nullable Throwable cause) {
    super(message);
    this.code = code;
    if (cause != null) {
      initCause(cause);
    }
  }

  /** The same as {@link #getErrorClass()}. */
  public int getErrorCode() {
    return code;
  }

  /** One of the {@code MPI.ERR_} constants, or 0 for a call before Init or after Finalize. */
  public int getErrorClass() {
    return code;
  }

  /**
   * For {@code MPI.ERR_IN_STATUS}, the statuses that the call would have returned, each with its
   * own {@linkplain Status#getError() error}; for any other class, none.
   */
  public Status[] getStatuses() {
    return statuses == null ? new Status[0] : statuses.clone();
  }
}
