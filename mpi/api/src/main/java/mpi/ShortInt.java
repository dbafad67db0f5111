package mpi;

/** The layout of {@code MPI.SHORT_INT}, for MINLOC and MAXLOC. Use it as {@code MPI.shortInt}. */
public final class ShortInt extends Struct {
  private final int value = addShort();
  private final int index = setOffset(Integer.BYTES).addInt();

  ShortInt() {}

  @Override
  protected ShortInt.Data newData() {
    return new ShortInt.Data();
  }

  /** A view of one pair in a buffer. */
  public final class Data extends Struct.Data {
    /** Makes a view of nothing; {@code getData} makes useful ones. */
    public Data() {}

    /** The value that is compared. */
    public short getValue() {
      return getShort(value);
    }

    /** The index that goes with the value. */
    public int getIndex() {
      return getInt(index);
    }

    /** Stores the value. */
    public void putValue(short v) {
      putShort(value, v);
    }

    /** Stores the index. */
    public void putIndex(int v) {
      putInt(index, v);
    }
  }
}
