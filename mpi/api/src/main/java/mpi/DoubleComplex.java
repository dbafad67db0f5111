package mpi;

import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;

/**
 * A view of one {@code MPI.DOUBLE_COMPLEX} in an array or buffer: the real part, then the
 * imaginary. Indices count complex numbers. One out of bounds throws when the view is read or
 * written.
 */
public final class DoubleComplex {
  private final DoubleBuffer buffer;
  private final int offset;

  private DoubleComplex(DoubleBuffer buffer, int index) {
    this.buffer = buffer;
    this.offset = Math.multiplyExact(2, index);
  }

  /** The first number in an array. */
  public static DoubleComplex get(double[] array) {
    return get(array, 0);
  }

  /** The number at an index of an array. */
  public static DoubleComplex get(double[] array, int index) {
    return get(DoubleBuffer.wrap(array), index);
  }

  /** The first number in a buffer. */
  public static DoubleComplex get(DoubleBuffer buffer) {
    return get(buffer, 0);
  }

  /** The number at an index of a buffer, whatever its position. */
  public static DoubleComplex get(DoubleBuffer buffer, int index) {
    return new DoubleComplex(buffer, index);
  }

  /** The number at a buffer's position, in the buffer's byte order. */
  public static DoubleComplex get(ByteBuffer buffer) {
    return get(buffer, 0);
  }

  /** The number at an index from a buffer's position, in the buffer's byte order. */
  public static DoubleComplex get(ByteBuffer buffer, int index) {
    return get(buffer.asDoubleBuffer(), index);
  }

  /** The real part. */
  public double getReal() {
    return buffer.get(offset);
  }

  /** The imaginary part. */
  public double getImag() {
    return buffer.get(offset + 1);
  }

  /** Stores the real part. */
  public void putReal(double real) {
    buffer.put(offset, real);
  }

  /** Stores the imaginary part. */
  public void putImag(double imag) {
    buffer.put(offset + 1, imag);
  }

  /** A buffer that shares this memory and starts with this number. */
  public DoubleBuffer getBuffer() {
    return offset == 0 ? buffer : Buffers.slice(buffer.duplicate(), offset);
  }
}
