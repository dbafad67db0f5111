package org.jmca.spi.io;

import org.jmca.spi.datatype.TypeMap;

/**
 * One read or write: {@code bytes} of the view's stream from {@code position} on, and as many of
 * the packed stream of the typed memory. Both ranges have been checked.
 */
public record Access(View view, long position, Object base, long offset, long bytes, TypeMap type) {
  /** The position after its last byte. */
  public long end() {
    return position + bytes;
  }
}
