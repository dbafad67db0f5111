package mpi;

import org.jspecify.annotations.Nullable;

/**
 * Cleans up after an attribute that is deleted or replaced, or whose owner is freed.
 *
 * @param <T> the kind of object that carries the attribute
 */
@FunctionalInterface
public interface AttributeDeleter<T> {
  /**
   * Called while the owner is still usable.
   *
   * @throws MPIException to make the call fail, which keeps the attribute
   */
  void delete(T owner, int keyval, @Nullable Object value) throws MPIException;
}
