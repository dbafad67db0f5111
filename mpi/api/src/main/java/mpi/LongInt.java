package mpi;

/** The layout of {@code MPI.LONG_INT}, for MINLOC and MAXLOC. Use it as {@code MPI.longInt}. */
public final class LongInt extends Struct {
  private final int value = addLong();
  private final int index = addInt();

  LongInt() {}

  @Override
  protected LongInt.Data newData() {
    return new LongInt.Data();
  }

  /** A view of one pair in a buffer. */
  public final class Data extends Struct.Data {
    /** Makes a view of nothing; {@code getData} makes useful ones. */
    public Data() {}

    /** The value that is compared. */
    public long getValue() {
      return getLong(value);
    }

    /** The index that goes with the value. */
    public int getIndex() {
      return getInt(index);
    }

    /** Stores the value. */
    public void putValue(long v) {
      putLong(value, v);
    }

    /** Stores the index. */
    public void putIndex(int v) {
      putInt(index, v);
    }
  }
}
