package org.jmca.base;

/** Why one component is, or is not, part of one selection. */
public record Decision(Identity component, boolean chosen, String reason) {
  /** Whether the component threw when it was asked, as opposed to declining or losing. */
  public boolean isFailure() {
    return reason.startsWith("failed in query");
  }

  @Override
  public String toString() {
    return component + ": " + reason;
  }
}
