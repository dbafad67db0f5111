package mpi;

import java.nio.ByteBuffer;
import java.nio.FloatBuffer;

/**
 * A view of one {@code MPI.FLOAT_COMPLEX} in an array or buffer: the real part, then the imaginary.
 * Indices count complex numbers. One out of bounds throws when the view is read or written.
 */
public final class FloatComplex {
  private final FloatBuffer buffer;
  private final int offset;

  private FloatComplex(FloatBuffer buffer, int index) {
    this.buffer = buffer;
    this.offset = Math.multiplyExact(2, index);
  }

  /** The first number in an array. */
  public static FloatComplex get(float[] array) {
    return get(array, 0);
  }

  /** The number at an index of an array. */
  public static FloatComplex get(float[] array, int index) {
    return get(FloatBuffer.wrap(array), index);
  }

  /** The first number in a buffer. */
  public static FloatComplex get(FloatBuffer buffer) {
    return get(buffer, 0);
  }

  /** The number at an index of a buffer, whatever its position. */
  public static FloatComplex get(FloatBuffer buffer, int index) {
    return new FloatComplex(buffer, index);
  }

  /** The number at a buffer's position, in the buffer's byte order. */
  public static FloatComplex get(ByteBuffer buffer) {
    return get(buffer, 0);
  }

  /** The number at an index from a buffer's position, in the buffer's byte order. */
  public static FloatComplex get(ByteBuffer buffer, int index) {
    return get(buffer.asFloatBuffer(), index);
  }

  /** The real part. */
  public float getReal() {
    return buffer.get(offset);
  }

  /** The imaginary part. */
  public float getImag() {
    return buffer.get(offset + 1);
  }

  /** Stores the real part. */
  public void putReal(float real) {
    buffer.put(offset, real);
  }

  /** Stores the imaginary part. */
  public void putImag(float imag) {
    buffer.put(offset + 1, imag);
  }

  /** A buffer that shares this memory and starts with this number. */
  public FloatBuffer getBuffer() {
    return offset == 0 ? buffer : Buffers.slice(buffer.duplicate(), offset);
  }
}
