package org.jmca.runtime.control;

/** The request or the answer that has nothing to say. */
public record Nothing() {
  public static final Nothing NOTHING = new Nothing();
}
