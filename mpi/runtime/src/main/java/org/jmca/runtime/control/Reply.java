package org.jmca.runtime.control;

import org.jspecify.annotations.Nullable;

/**
 * What one rank made of a request.
 *
 * @param refusal why there is no answer, or null if there is one
 */
public record Reply(int rank, Message answer, @Nullable String refusal) {
  static Reply refused(int rank, String reason) {
    return new Reply(rank, Message.EMPTY, reason);
  }

  /** The answer, or else a {@link ControlException} with the refusal. */
  public Message orThrow() {
    if (refusal != null) {
      throw new ControlException(refusal);
    }
    return answer;
  }
}
