package org.jmca.runtime.control;

/** A request was refused or got no answer. The message says why, in words for the user. */
public final class ControlException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public ControlException(String reason) {
    super(reason);
  }

  public ControlException(String reason, Throwable cause) {
    super(reason, cause);
  }

  /** What to tell the user of a failure, which need not have a message. */
  public static String reasonOf(Throwable failure) {
    String message = failure.getMessage();
    return message == null || failure instanceof Error ? failure.toString() : message;
  }
}
