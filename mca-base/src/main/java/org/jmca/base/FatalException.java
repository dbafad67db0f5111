package org.jmca.base;

/**
 * A failure that falling back on another component would hide: a bad parameter value, a fault that
 * the guard found, or a component's knowledge that no other may take its place.
 */
public final class FatalException extends McaException {
  private static final long serialVersionUID = 1L;

  public FatalException(String message) {
    super(message);
  }

  public FatalException(String message, Throwable cause) {
    super(message, cause);
  }
}
