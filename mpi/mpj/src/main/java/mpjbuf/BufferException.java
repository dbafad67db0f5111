package mpjbuf;

/** What programs must catch around the methods of a {@link Buffer}. */
public class BufferException extends Exception {
  private static final long serialVersionUID = 1L;

  public BufferException() {}

  public BufferException(String message) {
    super(message);
  }

  public BufferException(String message, Throwable cause) {
    super(message, cause);
  }
}
