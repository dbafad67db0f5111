package mpjbuf;

import java.lang.reflect.Array;
import org.jspecify.annotations.Nullable;

/**
 * The ways in which arrays fill a {@link Buffer}'s current section and are filled from it: in a
 * row, by a list of indexes, or as a patch with {@code rank} extents from {@code shape[exts]} on
 * and as many strides from {@code shape[strs]} on, whose last dimension varies fastest.
 */
abstract class ArrayAccess {
  abstract void put(Object source, int offset, int count) throws BufferException;

  abstract void get(Object dest, int offset, int count) throws BufferException;

  public void write(byte[] source, int offset, int count) throws BufferException {
    put(source, offset, count);
  }

  public void write(char[] source, int offset, int count) throws BufferException {
    put(source, offset, count);
  }

  public void write(short[] source, int offset, int count) throws BufferException {
    put(source, offset, count);
  }

  public void write(boolean[] source, int offset, int count) throws BufferException {
    put(source, offset, count);
  }

  public void write(int[] source, int offset, int count) throws BufferException {
    put(source, offset, count);
  }

  public void write(long[] source, int offset, int count) throws BufferException {
    put(source, offset, count);
  }

  public void write(float[] source, int offset, int count) throws BufferException {
    put(source, offset, count);
  }

  public void write(double[] source, int offset, int count) throws BufferException {
    put(source, offset, count);
  }

  public void write(@Nullable Object[] source, int offset, int count) throws BufferException {
    put(source, offset, count);
  }

  public void read(byte[] dest, int offset, int count) throws BufferException {
    get(dest, offset, count);
  }

  public void read(char[] dest, int offset, int count) throws BufferException {
    get(dest, offset, count);
  }

  public void read(short[] dest, int offset, int count) throws BufferException {
    get(dest, offset, count);
  }

  public void read(boolean[] dest, int offset, int count) throws BufferException {
    get(dest, offset, count);
  }

  public void read(int[] dest, int offset, int count) throws BufferException {
    get(dest, offset, count);
  }

  public void read(long[] dest, int offset, int count) throws BufferException {
    get(dest, offset, count);
  }

  public void read(float[] dest, int offset, int count) throws BufferException {
    get(dest, offset, count);
  }

  public void read(double[] dest, int offset, int count) throws BufferException {
    get(dest, offset, count);
  }

  public void read(@Nullable Object[] dest, int offset, int count) throws BufferException {
    get(dest, offset, count);
  }

  public void gather(byte[] source, int count, int first, int[] indexes) throws BufferException {
    putAt(source, listed(count, first, indexes));
  }

  public void gather(char[] source, int count, int first, int[] indexes) throws BufferException {
    putAt(source, listed(count, first, indexes));
  }

  public void gather(short[] source, int count, int first, int[] indexes) throws BufferException {
    putAt(source, listed(count, first, indexes));
  }

  public void gather(boolean[] source, int count, int first, int[] indexes) throws BufferException {
    putAt(source, listed(count, first, indexes));
  }

  public void gather(int[] source, int count, int first, int[] indexes) throws BufferException {
    putAt(source, listed(count, first, indexes));
  }

  public void gather(long[] source, int count, int first, int[] indexes) throws BufferException {
    putAt(source, listed(count, first, indexes));
  }

  public void gather(float[] source, int count, int first, int[] indexes) throws BufferException {
    putAt(source, listed(count, first, indexes));
  }

  public void gather(double[] source, int count, int first, int[] indexes) throws BufferException {
    putAt(source, listed(count, first, indexes));
  }

  public void gather(@Nullable Object[] source, int count, int first, int[] indexes)
      throws BufferException {
    putAt(source, listed(count, first, indexes));
  }

  public void scatter(byte[] dest, int count, int first, int[] indexes) throws BufferException {
    getAt(dest, listed(count, first, indexes));
  }

  public void scatter(char[] dest, int count, int first, int[] indexes) throws BufferException {
    getAt(dest, listed(count, first, indexes));
  }

  public void scatter(short[] dest, int count, int first, int[] indexes) throws BufferException {
    getAt(dest, listed(count, first, indexes));
  }

  public void scatter(boolean[] dest, int count, int first, int[] indexes) throws BufferException {
    getAt(dest, listed(count, first, indexes));
  }

  public void scatter(int[] dest, int count, int first, int[] indexes) throws BufferException {
    getAt(dest, listed(count, first, indexes));
  }

  public void scatter(long[] dest, int count, int first, int[] indexes) throws BufferException {
    getAt(dest, listed(count, first, indexes));
  }

  public void scatter(float[] dest, int count, int first, int[] indexes) throws BufferException {
    getAt(dest, listed(count, first, indexes));
  }

  public void scatter(double[] dest, int count, int first, int[] indexes) throws BufferException {
    getAt(dest, listed(count, first, indexes));
  }

  public void scatter(@Nullable Object[] dest, int count, int first, int[] indexes)
      throws BufferException {
    getAt(dest, listed(count, first, indexes));
  }

  public void strGather(byte[] source, int at, int rank, int exts, int strs, int[] shape)
      throws BufferException {
    putAt(source, patch(at, rank, exts, strs, shape));
  }

  public void strGather(char[] source, int at, int rank, int exts, int strs, int[] shape)
      throws BufferException {
    putAt(source, patch(at, rank, exts, strs, shape));
  }

  public void strGather(short[] source, int at, int rank, int exts, int strs, int[] shape)
      throws BufferException {
    putAt(source, patch(at, rank, exts, strs, shape));
  }

  public void strGather(boolean[] source, int at, int rank, int exts, int strs, int[] shape)
      throws BufferException {
    putAt(source, patch(at, rank, exts, strs, shape));
  }

  public void strGather(int[] source, int at, int rank, int exts, int strs, int[] shape)
      throws BufferException {
    putAt(source, patch(at, rank, exts, strs, shape));
  }

  public void strGather(long[] source, int at, int rank, int exts, int strs, int[] shape)
      throws BufferException {
    putAt(source, patch(at, rank, exts, strs, shape));
  }

  public void strGather(float[] source, int at, int rank, int exts, int strs, int[] shape)
      throws BufferException {
    putAt(source, patch(at, rank, exts, strs, shape));
  }

  public void strGather(double[] source, int at, int rank, int exts, int strs, int[] shape)
      throws BufferException {
    putAt(source, patch(at, rank, exts, strs, shape));
  }

  public void strGather(
      @Nullable Object[] source, int at, int rank, int exts, int strs, int[] shape)
      throws BufferException {
    putAt(source, patch(at, rank, exts, strs, shape));
  }

  public void strScatter(byte[] dest, int at, int rank, int exts, int strs, int[] shape)
      throws BufferException {
    getAt(dest, patch(at, rank, exts, strs, shape));
  }

  public void strScatter(char[] dest, int at, int rank, int exts, int strs, int[] shape)
      throws BufferException {
    getAt(dest, patch(at, rank, exts, strs, shape));
  }

  public void strScatter(short[] dest, int at, int rank, int exts, int strs, int[] shape)
      throws BufferException {
    getAt(dest, patch(at, rank, exts, strs, shape));
  }

  public void strScatter(boolean[] dest, int at, int rank, int exts, int strs, int[] shape)
      throws BufferException {
    getAt(dest, patch(at, rank, exts, strs, shape));
  }

  public void strScatter(int[] dest, int at, int rank, int exts, int strs, int[] shape)
      throws BufferException {
    getAt(dest, patch(at, rank, exts, strs, shape));
  }

  public void strScatter(long[] dest, int at, int rank, int exts, int strs, int[] shape)
      throws BufferException {
    getAt(dest, patch(at, rank, exts, strs, shape));
  }

  public void strScatter(float[] dest, int at, int rank, int exts, int strs, int[] shape)
      throws BufferException {
    getAt(dest, patch(at, rank, exts, strs, shape));
  }

  public void strScatter(double[] dest, int at, int rank, int exts, int strs, int[] shape)
      throws BufferException {
    getAt(dest, patch(at, rank, exts, strs, shape));
  }

  public void strScatter(@Nullable Object[] dest, int at, int rank, int exts, int strs, int[] shape)
      throws BufferException {
    getAt(dest, patch(at, rank, exts, strs, shape));
  }

  private void putAt(Object source, int[] indexes) throws BufferException {
    Object row = Array.newInstance(source.getClass().componentType(), indexes.length);
    for (int i = 0; i < indexes.length; i++) {
      System.arraycopy(source, indexes[i], row, i, 1);
    }
    put(row, 0, indexes.length);
  }

  private void getAt(Object dest, int[] indexes) throws BufferException {
    Object row = Array.newInstance(dest.getClass().componentType(), indexes.length);
    get(row, 0, indexes.length);
    for (int i = 0; i < indexes.length; i++) {
      System.arraycopy(row, i, dest, indexes[i], 1);
    }
  }

  private static int[] listed(int count, int first, int[] indexes) {
    int[] part = new int[count];
    System.arraycopy(indexes, first, part, 0, count);
    return part;
  }

  private static int[] patch(int at, int rank, int exts, int strs, int[] shape) {
    int[] indexes = {at};
    for (int dimension = rank - 1; dimension >= 0; dimension--) {
      int[] inner = indexes;
      indexes = new int[Math.multiplyExact(inner.length, shape[exts + dimension])];
      for (int i = 0; i < indexes.length; i++) {
        indexes[i] = inner[i % inner.length] + i / inner.length * shape[strs + dimension];
      }
    }
    return indexes;
  }
}
