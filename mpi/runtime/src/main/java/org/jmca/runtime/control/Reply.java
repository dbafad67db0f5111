package org.jmca.runtime.control;

import org.jspecify.annotations.Nullable;

/**
 * What one rank made of a request.
 *
 * @param refusal why there is no answer, or null if there is one
 */
public record Reply<A>(int rank, @Nullable A answer, @Nullable String refusal) {
  /** How the refusal begins if the connection could not be made, or has broken. */
  public static final String BROKEN = "no answer: ";

  static final String LOST = BROKEN + "it has been lost";

  public static <A> Reply<A> refused(int rank, String reason) {
    return new Reply<>(rank, null, reason);
  }

  /** The answer, or else a {@link ControlException} with the refusal. */
  public A orThrow() {
    if (answer == null) {
      throw new ControlException(String.valueOf(refusal));
    }
    return answer;
  }
}
