package mpi;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jmca.spi.datatype.TypeMap;

/**
 * A record layout in a byte buffer, and its datatype.
 *
 * <p>A subclass adds its fields, keeps the offsets that it gets, and reads and writes them in a
 * subclass of {@link Data}. Fields follow each other without padding, unless {@link #setOffset}
 * skips some; only the extent is padded. The first {@code getType}, {@code getExtent} or {@code
 * getData} fixes the layout and needs MPI to be active. Adding a field after that is an {@link
 * AssertionError}, and a negative length is an {@link IllegalArgumentException}.
 */
@SuppressWarnings("TypeParameterUnusedInFormals") // as in Open MPI's bindings
public abstract class Struct {
  private final StructFields fields = new StructFields();

  /** Starts with no fields. */
  public Struct() {}

  /** Makes an instance of the subclass's view. */
  protected abstract Data newData();

  /** The committed datatype of this layout. */
  public final Datatype getType() throws MPIException {
    return fields.datatype();
  }

  /** The distance from one record to the next, in bytes. */
  public final int getExtent() throws MPIException {
    return fields.extent();
  }

  /** A view of the first record in an array, in the machine's byte order. */
  public final <T extends Data> T getData(byte[] array) throws MPIException {
    return getData(array, 0);
  }

  /** A view of the record at an index of an array, in the machine's byte order. */
  public final <T extends Data> T getData(byte[] array, int index) throws MPIException {
    return getData(ByteBuffer.wrap(array).order(ByteOrder.nativeOrder()), index);
  }

  /** A view of the first record in a buffer, in the buffer's byte order. */
  public final <T extends Data> T getData(ByteBuffer buffer) throws MPIException {
    return getData(buffer, 0);
  }

  /** A view of the record at an index of a buffer, in the buffer's byte order. */
  public final <T extends Data> T getData(ByteBuffer buffer, int index) throws MPIException {
    return view(buffer, Math.multiplyExact(index, getExtent()));
  }

  /**
   * Sets the offset of the next field, in bytes.
   *
   * @throws IllegalArgumentException if that lies before the end of the last field
   */
  public final Struct setOffset(int offset) {
    fields.skipTo(offset);
    return this;
  }

  /** Adds a byte, and returns its offset in bytes. */
  public final int addByte() {
    return addByte(1);
  }

  /** Adds an array of bytes, and returns its offset in bytes. */
  public final int addByte(int length) {
    return fields.add(TypeMap.BYTE, length);
  }

  /** Adds a char, and returns its offset in bytes. */
  public final int addChar() {
    return addChar(1);
  }

  /** Adds an array of chars, and returns its offset in bytes. */
  public final int addChar(int length) {
    return fields.add(TypeMap.CHAR, length);
  }

  /** Adds a short, and returns its offset in bytes. */
  public final int addShort() {
    return addShort(1);
  }

  /** Adds an array of shorts, and returns its offset in bytes. */
  public final int addShort(int length) {
    return fields.add(TypeMap.SHORT, length);
  }

  /** Adds an int, and returns its offset in bytes. */
  public final int addInt() {
    return addInt(1);
  }

  /** Adds an array of ints, and returns its offset in bytes. */
  public final int addInt(int length) {
    return fields.add(TypeMap.INT, length);
  }

  /** Adds a long, and returns its offset in bytes. */
  public final int addLong() {
    return addLong(1);
  }

  /** Adds an array of longs, and returns its offset in bytes. */
  public final int addLong(int length) {
    return fields.add(TypeMap.LONG, length);
  }

  /** Adds a float, and returns its offset in bytes. */
  public final int addFloat() {
    return addFloat(1);
  }

  /** Adds an array of floats, and returns its offset in bytes. */
  public final int addFloat(int length) {
    return fields.add(TypeMap.FLOAT, length);
  }

  /** Adds a double, and returns its offset in bytes. */
  public final int addDouble() {
    return addDouble(1);
  }

  /** Adds an array of doubles, and returns its offset in bytes. */
  public final int addDouble(int length) {
    return fields.add(TypeMap.DOUBLE, length);
  }

  /** Adds a nested record, and returns its offset in bytes. */
  public final int addStruct(Struct struct) throws MPIException {
    return addStruct(struct, 1);
  }

  /** Adds an array of nested records, and returns its offset in bytes. */
  public final int addStruct(Struct struct, int length) throws MPIException {
    return addData(struct.getType(), length);
  }

  /** Adds an element of any datatype, and returns its offset in bytes. */
  public final int addData(Datatype type) throws MPIException {
    return addData(type, 1);
  }

  /** Adds an array of any datatype, and returns its offset in bytes. */
  public final int addData(Datatype type, int length) throws MPIException {
    return fields.add(Local.get(type::map), length);
  }

  @SuppressWarnings("unchecked") // the caller names the class that its newData makes
  private <T extends Data> T view(ByteBuffer buffer, int offset) {
    Data data = newData();
    data.buffer = buffer;
    data.offset = offset;
    return (T) data;
  }

  /**
   * A view of one record. A field is named by the offset that adding it returned. With assertions
   * enabled, each access checks the field's type and the index.
   */
  public abstract class Data {
    private ByteBuffer buffer = StructFields.NO_BYTES;
    private int offset;

    /** Makes a view of nothing; {@code getData} points it at a record. */
    public Data() {}

    /** A buffer that shares this memory and starts with this record. */
    public final ByteBuffer getBuffer() {
      return offset == 0 ? buffer : from(offset);
    }

    /** Reads a byte field. */
    protected final byte getByte(int field) {
      return getByte(field, 0);
    }

    /** Reads an element of a byte array field. */
    protected final byte getByte(int field, int index) {
      return buffer.get(locate(TypeMap.BYTE, field, index));
    }

    /** Writes a byte field. */
    protected final void putByte(int field, byte v) {
      putByte(field, 0, v);
    }

    /** Writes an element of a byte array field. */
    protected final void putByte(int field, int index, byte v) {
      buffer.put(locate(TypeMap.BYTE, field, index), v);
    }

    /** Reads a char field. */
    protected final char getChar(int field) {
      return getChar(field, 0);
    }

    /** Reads an element of a char array field. */
    protected final char getChar(int field, int index) {
      return buffer.getChar(locate(TypeMap.CHAR, field, index));
    }

    /** Writes a char field. */
    protected final void putChar(int field, char v) {
      putChar(field, 0, v);
    }

    /** Writes an element of a char array field. */
    protected final void putChar(int field, int index, char v) {
      buffer.putChar(locate(TypeMap.CHAR, field, index), v);
    }

    /** Reads a short field. */
    protected final short getShort(int field) {
      return getShort(field, 0);
    }

    /** Reads an element of a short array field. */
    protected final short getShort(int field, int index) {
      return buffer.getShort(locate(TypeMap.SHORT, field, index));
    }

    /** Writes a short field. */
    protected final void putShort(int field, short v) {
      putShort(field, 0, v);
    }

    /** Writes an element of a short array field. */
    protected final void putShort(int field, int index, short v) {
      buffer.putShort(locate(TypeMap.SHORT, field, index), v);
    }

    /** Reads an int field. */
    protected final int getInt(int field) {
      return getInt(field, 0);
    }

    /** Reads an element of an int array field. */
    protected final int getInt(int field, int index) {
      return buffer.getInt(locate(TypeMap.INT, field, index));
    }

    /** Writes an int field. */
    protected final void putInt(int field, int v) {
      putInt(field, 0, v);
    }

    /** Writes an element of an int array field. */
    protected final void putInt(int field, int index, int v) {
      buffer.putInt(locate(TypeMap.INT, field, index), v);
    }

    /** Reads a long field. */
    protected final long getLong(int field) {
      return getLong(field, 0);
    }

    /** Reads an element of a long array field. */
    protected final long getLong(int field, int index) {
      return buffer.getLong(locate(TypeMap.LONG, field, index));
    }

    /** Writes a long field. */
    protected final void putLong(int field, long v) {
      putLong(field, 0, v);
    }

    /** Writes an element of a long array field. */
    protected final void putLong(int field, int index, long v) {
      buffer.putLong(locate(TypeMap.LONG, field, index), v);
    }

    /** Reads a float field. */
    protected final float getFloat(int field) {
      return getFloat(field, 0);
    }

    /** Reads an element of a float array field. */
    protected final float getFloat(int field, int index) {
      return buffer.getFloat(locate(TypeMap.FLOAT, field, index));
    }

    /** Writes a float field. */
    protected final void putFloat(int field, float v) {
      putFloat(field, 0, v);
    }

    /** Writes an element of a float array field. */
    protected final void putFloat(int field, int index, float v) {
      buffer.putFloat(locate(TypeMap.FLOAT, field, index), v);
    }

    /** Reads a double field. */
    protected final double getDouble(int field) {
      return getDouble(field, 0);
    }

    /** Reads an element of a double array field. */
    protected final double getDouble(int field, int index) {
      return buffer.getDouble(locate(TypeMap.DOUBLE, field, index));
    }

    /** Writes a double field. */
    protected final void putDouble(int field, double v) {
      putDouble(field, 0, v);
    }

    /** Writes an element of a double array field. */
    protected final void putDouble(int field, int index, double v) {
      buffer.putDouble(locate(TypeMap.DOUBLE, field, index), v);
    }

    /** A view of a nested record. */
    protected final <S extends Struct, D extends Struct.Data> D getData(S struct, int field) {
      return getData(struct, field, 0);
    }

    /** A view of an element of an array of nested records. */
    protected final <S extends Struct, D extends Struct.Data> D getData(
        S struct, int field, int index) {
      Struct nested = struct;
      return nested.view(buffer, locate(nested.fields.map(), field, index));
    }

    /** A buffer that shares this memory and starts with a field of the given type. */
    protected final ByteBuffer getBuffer(Datatype type, int field) {
      assert type.isNull() || fields.holds(type.map(), field, 0) : "no such field at " + field;
      return from(offset + field);
    }

    /** A buffer that shares this memory and starts with an element of an array field. */
    protected final ByteBuffer getBuffer(Datatype type, int field, int index) throws MPIException {
      return from(locate(Local.get(type::map), field, index));
    }

    private int locate(TypeMap type, int field, int index) {
      assert fields.holds(type, field, index)
          : "offset " + field + " has no field of " + type + " with an index " + index;
      return Math.toIntExact((long) offset + field + index * type.extent());
    }

    private ByteBuffer from(int start) {
      return Buffers.slice(buffer.duplicate(), start).order(buffer.order());
    }
  }
}
