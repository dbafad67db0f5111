package mpjbuf;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/**
 * Packed data, which is read in the order in which it was written. It grows as needed, and a
 * message of {@code MPI.PACKED} carries all of it.
 */
public class Buffer {
  /** What MPJ Express adds to each packed item, for programs that work out a capacity. */
  public static final int SECTION_OVERHEAD = 8;

  public static final int ALIGNMENT_UNIT = 8;

  private static final int LONGEST_ARRAY = Integer.MAX_VALUE - 8;

  private byte[] bytes;
  private int written;
  private int read;
  private boolean writable = true;

  public Buffer(int capacity) {
    bytes = new byte[capacity];
  }

  /** It needs no room for headers, so only the capacity matters. */
  public Buffer(RawBuffer room, int offset, int capacity) {
    this(capacity);
  }

  /** Ends the writing. Reading starts again from the beginning. */
  public void commit() throws BufferException {
    writable = false;
    read = 0;
  }

  /** Empties it, for writing. */
  public void clear() throws BufferException {
    empty();
  }

  /** Lets go of its memory. */
  public void free() {
    empty();
    bytes = new byte[0];
  }

  /** The bytes that it holds. */
  public int getSize() {
    return written;
  }

  public int getCapacity() {
    return bytes.length;
  }

  public boolean isWritable() {
    return writable;
  }

  /** A view of the bytes that it holds. MPJ Express has no such method. */
  public MemorySegment contents() {
    return MemorySegment.ofArray(bytes).asSlice(0, written);
  }

  /** Holds these bytes in place of its own, ready for reading. MPJ Express has no such method. */
  public void replace(MemorySegment contents) {
    empty();
    append(contents);
    writable = false;
  }

  /** Adds bytes at the end. MPJ Express has no such method. */
  public void append(MemorySegment more) {
    long end = written + more.byteSize();
    if (end > LONGEST_ARRAY) {
      throw new IllegalStateException("a Buffer holds less than 2 GiB, not " + end + " bytes");
    }
    if (end > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.clamp(2L * bytes.length, (int) end, LONGEST_ARRAY));
    }
    MemorySegment.ofArray(bytes).asSlice(written).copyFrom(more);
    written = (int) end;
  }

  /** A view of the bytes that have not been read. MPJ Express has no such method. */
  public MemorySegment unread() {
    return contents().asSlice(read);
  }

  /** Counts bytes as read, and returns how many have been. MPJ Express has no such method. */
  public int skip(int count) {
    read += count;
    return read;
  }

  private void empty() {
    written = 0;
    read = 0;
    writable = true;
  }
}
