package org.jmca.io.nio;

import java.lang.foreign.MemorySegment;
import org.jmca.spi.io.View;

/** A range of the stream of an ascending view: a member's part in a collective access. */
record Share(View view, long position, long end) {
  long bytes() {
    return end - position;
  }

  /** What of it lies between two offsets of the file. */
  Share within(long from, long to) {
    return new Share(view, clamp(from), clamp(to));
  }

  /** The offset of its first byte at or beyond one, or {@code Long.MAX_VALUE} if it has none. */
  long nextOffset(long offset) {
    long next = clamp(offset);
    return next == end ? Long.MAX_VALUE : view.offsetOf(next);
  }

  /** The offset after its last byte, or 0 if it has none. */
  long endOffset() {
    return position == end ? 0 : view.offsetOf(end - 1) + 1;
  }

  /** Spreads its packed bytes over a copy of the file from an offset on. */
  void scatter(MemorySegment packed, MemorySegment window, long offset) {
    view.filetype()
        .unpack(window, view.displacement() - offset, position, packed, 0, (int) bytes());
  }

  /** The reverse of {@link #scatter}. Returns the part of the buffer that it has filled. */
  MemorySegment gather(MemorySegment window, long offset, MemorySegment buffer) {
    view.filetype().pack(window, view.displacement() - offset, position, buffer, 0, (int) bytes());
    return buffer.asSlice(0, bytes());
  }

  private long clamp(long offset) {
    return position == end ? end : Math.clamp(view.positionAt(offset), position, end);
  }
}
