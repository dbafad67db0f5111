package mpi;

import org.jspecify.annotations.Nullable;

/**
 * Decides what a duplicate gets of an attribute.
 *
 * @param <T> the kind of object that carries the attribute
 */
@FunctionalInterface
public interface AttributeCopier<T> {
  /**
   * Returns the duplicate's value, or null to give it none.
   *
   * @param original the object that is being duplicated
   * @throws MPIException to make the duplication fail
   */
  @Nullable Object copy(T original, int keyval, @Nullable Object value) throws MPIException;
}
