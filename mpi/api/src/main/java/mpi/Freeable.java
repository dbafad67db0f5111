package mpi;

/** A handle that is released explicitly, or by try-with-resources. */
public interface Freeable extends AutoCloseable {
  /** Releases the handle. Operations that use it and have begun still complete. */
  void free() throws MPIException;

  /** Releases the handle, as {@link #free()} does. */
  @Override
  default void close() throws MPIException {
    free();
  }
}
