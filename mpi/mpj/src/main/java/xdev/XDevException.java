package xdev;

/** The root of MPJ Express's exceptions, which a program may name in a {@code catch}. */
public class XDevException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public XDevException() {}

  public XDevException(String message) {
    super(message);
  }

  public XDevException(Throwable cause) {
    super(cause);
  }
}
