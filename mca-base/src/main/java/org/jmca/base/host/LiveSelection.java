package org.jmca.base.host;

import java.util.List;
import org.jmca.base.Decision;
import org.jmca.base.McaException;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/**
 * The best module for one purpose, whichever component provides that now. Any thread may use it.
 */
@ProviderType
public interface LiveSelection<M> extends AutoCloseable {
  /** What is done with the module. It keeps no reference to it. */
  @FunctionalInterface
  interface Call<M, R extends @Nullable Object, X extends Exception> {
    R on(M module) throws X;
  }

  /**
   * Calls the module, which stays open meanwhile. It waits while a swap pauses calls, and while a
   * container has taken the last component away.
   *
   * @throws McaException if the selection has closed, or no component has come within the rule's
   *     {@linkplain org.jmca.base.SwapRule#patience patience}
   */
  <R extends @Nullable Object, X extends Exception> R call(Call<? super M, R, X> call) throws X;

  /** Why each component is or is not in use. */
  List<Decision> decisions();

  /** Closes the module after its last call. */
  @Override
  void close();
}
