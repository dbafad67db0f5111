package org.jmca.spi;

import org.jspecify.annotations.Nullable;

/** A failure below the API, which hands it to the error handler of the object concerned. */
public final class MpiError extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final ErrorClass errorClass;
  private final String detail;

  /** The detail names the cause with its values: "rank 7 is outside a communicator of 4". */
  public MpiError(ErrorClass errorClass, String detail) {
    this(errorClass, detail, null);
  }

  public MpiError(ErrorClass errorClass, String detail, @Nullable Throwable cause) {
    super(errorClass.describe() + ": " + detail, cause);
    this.errorClass = errorClass;
    this.detail = detail;
  }

  public ErrorClass errorClass() {
    return errorClass;
  }

  public String detail() {
    return detail;
  }

  /** The same failure, with the caller's stack. */
  public MpiError again() {
    return new MpiError(errorClass, detail, getCause());
  }

  /** The failure itself if it is one of these, or else one of class OTHER that it has caused. */
  public static MpiError of(Throwable failure) {
    return failure instanceof MpiError known
        ? known
        : new MpiError(ErrorClass.OTHER, failure.toString(), failure);
  }
}
