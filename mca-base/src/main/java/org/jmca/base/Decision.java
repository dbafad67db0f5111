package org.jmca.base;

/** Why one component is, or is not, part of one selection. */
public record Decision(Identity component, boolean chosen, String reason) {
  @Override
  public String toString() {
    return component + ": " + reason;
  }
}
