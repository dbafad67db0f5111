package mpjbuf;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jmca.runtime.objects.ObjectCodec;
import org.jmca.runtime.request.HeapBytes;
import org.jmca.spi.MpiError;
import org.jmca.spi.datatype.Memory;
import org.jspecify.annotations.Nullable;

/**
 * The objects of a {@link Buffer}, as one serialised array for each write. In a message they follow
 * the sections.
 *
 * <pre>
 * | length: 8 | sections ... | section's position: 4 | length: 8 | array ... | ...
 * </pre>
 */
final class PackedObjects {
  private static final int HEAD = Integer.BYTES + Long.BYTES;
  private static final @Nullable Object[] NOTHING = {};

  private record Chunk(int section, MemorySegment stream) {}

  private final List<Chunk> chunks = new ArrayList<>();
  private int nextChunk;
  private @Nullable Object[] decoded = NOTHING;
  private int nextObject;

  void write(int section, @Nullable Object[] objects) throws BufferException {
    try {
      chunks.add(new Chunk(section, ObjectCodec.encode(objects)));
    } catch (MpiError e) {
      throw new BufferException(e.detail(), e);
    }
  }

  void read(@Nullable Object[] dest, int from, int count) throws BufferException {
    try {
      for (int i = 0; i < count; i++) {
        while (nextObject == decoded.length) {
          Object array = ObjectCodec.decode(chunks.get(nextChunk).stream());
          decoded = (Object[]) Objects.requireNonNull(array);
          nextChunk++;
          nextObject = 0;
        }
        dest[from + i] = decoded[nextObject++];
      }
    } catch (MpiError | ArrayStoreException e) {
      throw new BufferException("an object cannot be unpacked: " + e, e);
    }
  }

  void rewind() {
    nextChunk = 0;
    decoded = NOTHING;
    nextObject = 0;
  }

  void dropFrom(int position) {
    chunks.removeIf(chunk -> chunk.section() >= position);
  }

  /** A message of the sections and these objects. */
  MemorySegment after(MemorySegment sections) {
    long at = Long.BYTES + sections.byteSize();
    long streams = chunks.stream().mapToLong(chunk -> HEAD + chunk.stream().byteSize()).sum();
    MemorySegment message = HeapBytes.allocate(at + streams);
    Memory.putLong(message, 0, sections.byteSize());
    message.asSlice(Long.BYTES).copyFrom(sections);
    for (Chunk chunk : chunks) {
      Memory.putInt(message, at, chunk.section());
      Memory.putLong(message, at + Integer.BYTES, chunk.stream().byteSize());
      message.asSlice(at + HEAD).copyFrom(chunk.stream());
      at += HEAD + chunk.stream().byteSize();
    }
    return message;
  }

  /** Adds the objects of a message, and returns its sections. */
  MemorySegment takeFrom(MemorySegment message) {
    MemorySegment sections = message.asSlice(Long.BYTES, Memory.getLong(message, 0));
    long at = Long.BYTES + sections.byteSize();
    while (at < message.byteSize()) {
      long length = Memory.getLong(message, at + Integer.BYTES);
      chunks.add(new Chunk(Memory.getInt(message, at), message.asSlice(at + HEAD, length)));
      at += HEAD + length;
    }
    return sections;
  }
}
