package mpi;

/** The layout of {@code MPI.FLOAT_INT}, for MINLOC and MAXLOC. Use it as {@code MPI.floatInt}. */
public final class FloatInt extends Struct {
  private final int value = addFloat();
  private final int index = addInt();

  FloatInt() {}

  @Override
  protected FloatInt.Data newData() {
    return new FloatInt.Data();
  }

  /** A view of one pair in a buffer. */
  public final class Data extends Struct.Data {
    /** Makes a view of nothing; {@code getData} makes useful ones. */
    public Data() {}

    /** The value that is compared. */
    public float getValue() {
      return getFloat(value);
    }

    /** The index that goes with the value. */
    public int getIndex() {
      return getInt(index);
    }

    /** Stores the value. */
    public void putValue(float v) {
      putFloat(value, v);
    }

    /** Stores the index. */
    public void putIndex(int v) {
      putInt(index, v);
    }
  }
}
