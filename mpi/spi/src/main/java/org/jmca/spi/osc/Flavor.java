package org.jmca.spi.osc;

/** Where a window's memory comes from. */
public enum Flavor {
  /** The program gave it. */
  CREATED,
  /** The module allocates it. */
  ALLOCATED,
  /** The module allocates it, and every member can load from and store to all of it. */
  SHARED,
  /** The program attaches and detaches it as it goes. */
  DYNAMIC;

  /** Whether the module provides the memory. */
  public boolean allocates() {
    return this == ALLOCATED || this == SHARED;
  }
}
