package org.jmca.spi.io;

import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.datatype.TypeMap;

/**
 * The bytes of a file that one rank sees: the data of copies of a type, laid end to end from a
 * displacement on. They form a stream. A <b>position</b> counts bytes in that stream, and an
 * <b>offset</b> bytes in the file.
 *
 * @param external32 whether numbers are stored big-endian, instead of in the machine's order
 */
public record View(long displacement, TypeMap filetype, boolean external32) {
  public View {
    if (displacement < 0) {
      throw new MpiError(ErrorClass.ARG, "the displacement " + displacement + " is negative");
    }
    if (filetype.size() > 0 && (filetype.trueLb() < 0 || filetype.extent() <= 0)) {
      throw new MpiError(
          ErrorClass.TYPE,
          "a filetype must run forwards from byte 0, but this one starts at %d and has the extent %d"
              .formatted(filetype.trueLb(), filetype.extent()));
    }
  }

  /** Throws unless a file can hold so many bytes from a position on. */
  public void checkRange(long position, long bytes) {
    if (bytes == 0) {
      return;
    }
    if (filetype.size() == 0) {
      throw new MpiError(ErrorClass.TYPE, "this rank's filetype is empty, so it sees no data");
    }
    try {
      long copies = Math.ceilDiv(Math.addExact(position, bytes), filetype.size());
      Math.addExact(Math.addExact(displacement, filetype.trueLb()), filetype.span(copies));
    } catch (ArithmeticException overflow) {
      throw new MpiError(ErrorClass.ARG, "the access reaches beyond byte 2^63", overflow);
    }
  }

  /** Where the byte at a position lies. */
  public long offsetOf(long position) {
    long[] found = {0};
    forEachRun(position, 1, (offset, _) -> found[0] = offset);
    return found[0];
  }

  /**
   * The position of the first byte at or beyond an offset. It is exact if the filetype {@linkplain
   * TypeMap#ascends() ascends}.
   */
  public long positionAt(long offset) {
    long beyondFirst = offset - displacement - filetype.trueLb();
    if (filetype.size() == 0 || offset <= displacement || beyondFirst <= 0) {
      return 0;
    }
    long low = beyondFirst / filetype.extent() * filetype.size();
    long high = low + filetype.size();
    while (low < high) {
      long middle = (low + high) >>> 1;
      if (offsetOf(middle) < offset) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /** Reports the offsets of some of the stream's bytes, in the stream's order. Runs may touch. */
  public void forEachRun(long position, long bytes, TypeMap.RunVisitor visitor) {
    filetype.forEachRun(position, bytes, (at, length) -> visitor.run(displacement + at, length));
  }
}
