package mpjdev;

import xdev.XDevException;

/** The superclass of {@link mpi.MPIException}, which a program may name in a {@code catch}. */
public class MPJDevException extends XDevException {
  private static final long serialVersionUID = 1L;

  public MPJDevException() {}

  public MPJDevException(String message) {
    super(message);
  }

  public MPJDevException(Throwable cause) {
    super(cause);
  }
}
