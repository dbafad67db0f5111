package mpi;

/** The layout of {@code MPI.INT2}, for MINLOC and MAXLOC. Use it as {@code MPI.int2}. */
public final class Int2 extends Struct {
  private final int value = addInt();
  private final int index = addInt();

  Int2() {}

  @Override
  protected Int2.Data newData() {
    return new Int2.Data();
  }

  /** A view of one pair in a buffer. */
  public final class Data extends Struct.Data {
    /** Makes a view of nothing; {@code getData} makes useful ones. */
    public Data() {}

    /** The value that is compared. */
    public int getValue() {
      return getInt(value);
    }

    /** The index that goes with the value. */
    public int getIndex() {
      return getInt(index);
    }

    /** Stores the value. */
    public void putValue(int v) {
      putInt(value, v);
    }

    /** Stores the index. */
    public void putIndex(int v) {
      putInt(index, v);
    }
  }
}
