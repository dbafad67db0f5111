package mpjbuf;

import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.Objects;
import org.jmca.spi.datatype.Memory;
import org.jmca.spi.datatype.TypeMap;

/**
 * Sections of elements of one type each, which are read in the order in which they were written. It
 * grows as needed, and a message of {@code MPI.PACKED} carries all of it. Objects lie apart, so
 * that sizes and positions are MPJ Express's.
 *
 * <pre>
 * section, at a multiple of 8:  | type: 4 | number of elements: 4 | primitive elements ... |
 * </pre>
 */
public class Buffer extends ArrayAccess {
  /** What each section takes beside its elements. */
  public static final int SECTION_OVERHEAD = 8;

  public static final int ALIGNMENT_UNIT = 8;

  private static final int LONGEST_ARRAY = Integer.MAX_VALUE - 8;
  private static final int COUNT = Integer.BYTES;
  private static final int NONE = -1;

  private final PackedObjects objects = new PackedObjects();
  private final int offset;
  private RawBuffer room;
  private byte[] bytes;
  private int written;
  private int read;
  private int writeSection = NONE;
  private int readSection = NONE;
  private int remaining;
  private boolean writable = true;

  public Buffer(int capacity) {
    this(BufferFactory.create(capacity), 0, capacity);
  }

  /** It keeps its data elsewhere, so the room and the offset are only remembered. */
  public Buffer(RawBuffer room, int offset, int capacity) {
    this.room = room;
    this.offset = offset;
    bytes = new byte[capacity];
  }

  /** Ends the writing. Reading starts again from the beginning. */
  public void commit() throws BufferException {
    writable = false;
    rewind();
  }

  /** Empties it, for writing. */
  public void clear() throws BufferException {
    setSize(0);
  }

  /** Lets go of its memory. */
  public void free() {
    setSize(0);
    bytes = new byte[0];
  }

  /** Begins a section, at the end. */
  public void putSectionHeader(Type type) throws BufferException {
    int start = aligned(written);
    grow((long) start + SECTION_OVERHEAD);
    Memory.putInt(bytes, start, type.getCode());
    Memory.putInt(bytes, start + COUNT, 0);
    writeSection = start;
  }

  /** Begins to read the next section, and returns its type. */
  public Type getSectionHeader() throws BufferException {
    if (remaining > 0) {
      throw new BufferException(remaining + " elements of the current section are still unread");
    }
    int start = aligned(read);
    if (start > written - SECTION_OVERHEAD) {
      throw new BufferException("no section is left in the buffer's " + written + " bytes");
    }
    readSection = start;
    read = start + SECTION_OVERHEAD;
    remaining = countAt(start);
    return typeAt(start);
  }

  /** The type of the section that is being read. MPJ Express has no such method. */
  public Type getSectionType() throws BufferException {
    return typeAt(current(readSection));
  }

  /** The elements in the section that is being read, or else written. */
  public int getSectionSize() throws BufferException {
    return countAt(current(readSection == NONE ? writeSection : readSection));
  }

  /** The elements of the current section that have not been read. */
  public int getRemaining() throws BufferException {
    return remaining;
  }

  /** The bytes that it holds, without those of objects. */
  public int getSize() {
    return written;
  }

  /** Drops the sections that begin at this position or later. */
  public void setSize(int size) {
    if (size >= written && written > 0) {
      return;
    }
    int end = 0;
    while (aligned(end) < Math.min(size, written)) {
      int start = aligned(end);
      end = start + SECTION_OVERHEAD + countAt(start) * bytesOf(typeAt(start));
    }
    written = end;
    objects.dropFrom(end);
    writeSection = NONE;
    if (read > end || end == 0) {
      writable = true;
      rewind();
    }
  }

  public int getCapacity() {
    return bytes.length;
  }

  public boolean isWritable() {
    return writable;
  }

  /** The offset that it was made with. */
  public int offset() {
    return offset;
  }

  /** The room that it was made with, for {@link BufferFactory#destroy}. */
  public RawBuffer getStaticBuffer() {
    return room;
  }

  public void setStaticBuffer(RawBuffer newRoom) {
    room = newRoom;
  }

  /** A copy of all that it holds, for {@link #replace}. MPJ Express has no such method. */
  public MemorySegment contents() {
    return objects.after(MemorySegment.ofArray(bytes).asSlice(0, written));
  }

  /** Holds another's contents, ready for reading. MPJ Express has no such method. */
  public void replace(MemorySegment contents) {
    setSize(0);
    MemorySegment sections = objects.takeFrom(contents);
    grow(sections.byteSize());
    MemorySegment.ofArray(bytes).copyFrom(sections);
    writable = false;
  }

  /** Adds the bytes of elements to the current section. MPJ Express has no such method. */
  public void append(MemorySegment more) {
    if (writeSection == NONE || typeAt(writeSection) == Type.OBJECT) {
      throw new IllegalStateException("no section of a primitive type is being written");
    }
    int at = written;
    grow(at + more.byteSize());
    MemorySegment.ofArray(bytes).asSlice(at).copyFrom(more);
    count((written - at) / bytesOf(typeAt(writeSection)));
  }

  /** A view of the bytes that have not been read. MPJ Express has no such method. */
  public MemorySegment unread() {
    return MemorySegment.ofArray(bytes).asSlice(read, written - read);
  }

  /**
   * Counts bytes of the current section as read, and returns how many of all have been. MPJ Express
   * has no such method.
   */
  public int skip(int count) {
    remaining -= count / (int) typeAt(readSection).map.size();
    read += count;
    return read;
  }

  @Override
  final void put(Object source, int from, int count) throws BufferException {
    Type type = typeFor(source, from, count, writeSection);
    if (source instanceof Object[] array) {
      objects.write(writeSection, Arrays.copyOfRange(array, from, from + count, Object[].class));
    } else {
      long length = count * type.map.size();
      int at = written;
      grow(at + length);
      TypeMap.copy(source, from * type.map.size(), type.map, bytes, at, TypeMap.PACKED, length);
    }
    count(count);
  }

  @Override
  final void get(Object dest, int from, int count) throws BufferException {
    Type type = typeFor(dest, from, count, readSection);
    if (count > remaining) {
      throw new BufferException("the section has " + remaining + " elements left, not " + count);
    }
    if (dest instanceof Object[] array) {
      objects.read(array, from, count);
      remaining -= count;
    } else {
      int length = count * bytesOf(type);
      TypeMap.copy(bytes, read, TypeMap.PACKED, dest, from * type.map.size(), type.map, length);
      skip(length);
    }
  }

  private Type typeFor(Object array, int from, int count, int section) throws BufferException {
    Objects.checkFromIndexSize(from, count, Array.getLength(array));
    Type type = typeAt(current(section));
    if (!type.component.isAssignableFrom(array.getClass().componentType())) {
      throw new BufferException(
          "a section of " + type + " does not go with a " + array.getClass().getTypeName());
    }
    return type;
  }

  private void count(int more) {
    Memory.putInt(bytes, writeSection + COUNT, countAt(writeSection) + more);
  }

  private void grow(long end) {
    if (end > LONGEST_ARRAY - ALIGNMENT_UNIT) {
      throw new IllegalStateException("a Buffer holds less than 2 GiB, not " + end + " bytes");
    }
    if (end > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.clamp(2L * bytes.length, (int) end, LONGEST_ARRAY));
    }
    written = (int) end;
  }

  private void rewind() {
    read = 0;
    readSection = NONE;
    remaining = 0;
    objects.rewind();
  }

  private Type typeAt(int section) {
    return Type.getType(Memory.getInt(bytes, section));
  }

  private int countAt(int section) {
    return Memory.getInt(bytes, section + COUNT);
  }

  private static int current(int section) throws BufferException {
    if (section == NONE) {
      throw new BufferException("call putSectionHeader or getSectionHeader first");
    }
    return section;
  }

  private static int bytesOf(Type type) {
    return type == Type.OBJECT ? 0 : (int) type.map.size();
  }

  private static int aligned(int position) {
    return Math.ceilDiv(position, ALIGNMENT_UNIT) * ALIGNMENT_UNIT;
  }
}
