package org.jmca.io.nio;

import org.jmca.spi.io.Access;
import org.jmca.spi.io.View;

/** The offset of an access's lowest byte, and the one after its highest. */
record Span(long from, long to) {
  /** For an access of at least one byte. */
  static Span of(Access access) {
    View view = access.view();
    if (view.filetype().ascends()) {
      return new Span(view.offsetOf(access.position()), view.offsetOf(access.end() - 1) + 1);
    }
    long[] ends = {Long.MAX_VALUE, 0};
    view.forEachRun(
        access.position(),
        access.bytes(),
        (offset, bytes) -> {
          ends[0] = Math.min(ends[0], offset);
          ends[1] = Math.max(ends[1], offset + bytes);
        });
    return new Span(ends[0], ends[1]);
  }
}
