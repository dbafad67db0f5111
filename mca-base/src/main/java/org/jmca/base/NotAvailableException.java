package org.jmca.base;

/** Says that a component cannot work here. The reason is kept, and nobody is warned. */
public final class NotAvailableException extends McaException {
  private static final long serialVersionUID = 1L;

  public NotAvailableException(String reason) {
    super(reason);
  }
}
