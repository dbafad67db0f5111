package org.jmca.runtime.io;

import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.io.View;

/** A view with its unit and this rank's own pointer. Programs count in etypes; this in bytes. */
final class Cursor {
  final View view;
  final AtomicLong position = new AtomicLong();
  private final long etypeBytes;

  Cursor(View view, long etypeBytes) {
    if (etypeBytes == 0 || view.filetype().size() % etypeBytes != 0) {
      throw new MpiError(
          ErrorClass.TYPE,
          "a filetype of %d bytes is not made of etypes of %d bytes"
              .formatted(view.filetype().size(), etypeBytes));
    }
    this.view = view;
    this.etypeBytes = etypeBytes;
  }

  long etypes(long bytes) {
    return bytes / etypeBytes;
  }

  long positionOf(long offset) {
    if (offset < 0 || offset > Long.MAX_VALUE / etypeBytes) {
      throw new MpiError(
          ErrorClass.ARG,
          "the offset " + offset + " is " + (offset < 0 ? "negative" : "too large"));
    }
    return offset * etypeBytes;
  }

  long fileOffset(long at) {
    if (view.filetype().size() == 0) {
      return view.displacement();
    }
    view.checkRange(at, 1);
    return view.offsetOf(at);
  }

  /** The position that a seek leads to. */
  long target(long offset, OpenFile.Whence whence, LongSupplier current, LongSupplier fileSize) {
    long from =
        switch (whence) {
          case SET -> 0;
          case CUR -> etypes(current.getAsLong());
          case END -> Math.ceilDiv(view.positionAt(fileSize.getAsLong()), etypeBytes);
        };
    return positionOf(offset > Long.MAX_VALUE - from ? Long.MAX_VALUE : from + offset);
  }
}
