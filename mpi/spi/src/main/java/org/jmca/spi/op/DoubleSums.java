package org.jmca.spi.op;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;

import java.lang.foreign.MemorySegment;
import org.jmca.spi.datatype.ModuleMemory;

/**
 * The commonest reduction, for operands that no vectorised loop can take where they lie. These
 * scalar loops measured twice as fast as copying both operands out and the result back.
 */
final class DoubleSums {
  private DoubleSums() {}

  /** Returns false, having done nothing, for an input that it has no loop for. */
  static boolean add(Object in, long inAt, double[] out, int first, int count) {
    if (in instanceof double[] values && inAt % Double.BYTES == 0) {
      add(values, Math.toIntExact(inAt / Double.BYTES), out, first, count);
      return true;
    }
    if (in instanceof ModuleMemory own) {
      own.addTo(inAt, out, first, count);
      return true;
    }
    if (in instanceof MemorySegment segment) {
      add(segment, inAt, out, first, count);
      return true;
    }
    return false;
  }

  private static void add(double[] in, int inFirst, double[] out, int first, int count) {
    for (int i = 0; i < count; i++) {
      out[first + i] += in[inFirst + i];
    }
  }

  private static void add(MemorySegment in, long at, double[] out, int first, int count) {
    for (int i = 0; i < count; i++) {
      out[first + i] += in.get(JAVA_DOUBLE_UNALIGNED, at + (long) i * Double.BYTES);
    }
  }
}
