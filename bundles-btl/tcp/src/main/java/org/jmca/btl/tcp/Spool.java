package org.jmca.btl.tcp;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.WritableByteChannel;
import java.util.function.IntFunction;
import org.jmca.spi.datatype.ModuleMemory;

/**
 * Bytes on their way to or from a socket: added at the tail, taken at the head. It starts with no
 * memory and grows with the frames that pass, so a peer that sends little costs little.
 */
final class Spool {
  private static final int SMALLEST = 4096;

  private final IntFunction<ModuleMemory> allocator;
  private ModuleMemory memory = ModuleMemory.NONE;
  private ByteBuffer view = ByteBuffer.allocate(0);
  private int head;
  private int tail;

  Spool(IntFunction<ModuleMemory> allocator) {
    this.allocator = allocator;
  }

  ModuleMemory memory() {
    return memory;
  }

  int head() {
    return head;
  }

  int tail() {
    return tail;
  }

  int size() {
    return tail - head;
  }

  int capacity() {
    return view.capacity();
  }

  /** The bytes that fit after the tail. */
  int room() {
    return view.capacity() - tail;
  }

  void added(int bytes) {
    tail += bytes;
  }

  /** What was taken stays readable until more is added. */
  void taken(int bytes) {
    head += bytes;
    if (head == tail) {
      head = 0;
      tail = 0;
    }
  }

  /** Moves the content to the front of memory that holds at least so many bytes. */
  void rewind(int leastCapacity) {
    MemorySegment from = memory.segment();
    if (leastCapacity > view.capacity()) {
      // An arena takes nothing back. Doubling keeps what is left behind below what is in use.
      int capacity = Math.max(leastCapacity, Math.max(SMALLEST, 2 * view.capacity()));
      memory = allocator.apply(capacity);
      view = memory.segment().asByteBuffer();
    } else if (head == 0) {
      return;
    }
    MemorySegment.copy(from, head, memory.segment(), 0, size());
    tail -= head;
    head = 0;
  }

  /** Returns how many bytes came, or -1 at the end of the stream. */
  int readFrom(ReadableByteChannel channel, int most) throws IOException {
    int read = channel.read(view.limit(tail + most).position(tail));
    tail += Math.max(read, 0);
    return read;
  }

  int writeTo(WritableByteChannel channel) throws IOException {
    int written = channel.write(view.limit(tail).position(head));
    taken(written);
    return written;
  }
}
