package org.jmca.cli.command;

/** Ends a command with a message for the user and no stack trace. */
public final class CommandFailure extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** The command line is wrong. */
  public static final int USAGE = 2;

  private final int status;

  /** A mistake in the command line. */
  public CommandFailure(String message) {
    this(USAGE, message);
  }

  public CommandFailure(int status, String message) {
    super(message);
    this.status = status;
  }

  public int status() {
    return status;
  }
}
