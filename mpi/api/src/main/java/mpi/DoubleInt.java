package mpi;

/** The layout of {@code MPI.DOUBLE_INT}, for MINLOC and MAXLOC. Use it as {@code MPI.doubleInt}. */
public final class DoubleInt extends Struct {
  private final int value = addDouble();
  private final int index = addInt();

  DoubleInt() {}

  @Override
  protected DoubleInt.Data newData() {
    return new DoubleInt.Data();
  }

  /** A view of one pair in a buffer. */
  public final class Data extends Struct.Data {
    /** Makes a view of nothing; {@code getData} makes useful ones. */
    public Data() {}

    /** The value that is compared. */
    public double getValue() {
      return getDouble(value);
    }

    /** The index that goes with the value. */
    public int getIndex() {
      return getInt(index);
    }

    /** Stores the value. */
    public void putValue(double v) {
      putDouble(value, v);
    }

    /** Stores the index. */
    public void putIndex(int v) {
      putInt(index, v);
    }
  }
}
