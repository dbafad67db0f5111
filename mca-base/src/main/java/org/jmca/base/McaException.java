package org.jmca.base;

import org.jspecify.annotations.Nullable;

/** A failure whose message is written for the user. */
public class McaException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public McaException(String message) {
    super(message);
  }

  public McaException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
