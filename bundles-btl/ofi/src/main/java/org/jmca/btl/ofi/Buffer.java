package org.jmca.btl.ofi;

import java.lang.foreign.MemorySegment;
import org.jmca.spi.datatype.ModuleMemory;
import org.jspecify.annotations.Nullable;

/** Registered memory for one operation, with the context by which its completion is known. */
final class Buffer {
  /** Hears under the lock how the operation has ended. */
  interface Owner {
    void completed(Buffer buffer);

    void failed(Buffer buffer, String reason);
  }

  final ModuleMemory memory;
  final long address;
  final long descriptor;
  final long context;

  /** Where a message starts, after the provider's prefix. */
  final int start;

  /** Of the message, with its header. */
  int length;

  /** Null unless the provider has it. */
  @Nullable Owner owner;

  Buffer(ModuleMemory memory, long descriptor, long context, int start) {
    this.memory = memory;
    this.address = memory.segment().address();
    this.descriptor = descriptor;
    this.context = context;
    this.start = start;
  }

  long word(int at) {
    return memory.getLong(start + at);
  }

  void putWord(int at, long value) {
    memory.putLong(start + at, value);
  }

  /** Its message on the heap, in a buffer that no provider knows. */
  Buffer copy() {
    byte[] bytes = new byte[length];
    memory.get(start, bytes, 0, length);
    Buffer copy = new Buffer(ModuleMemory.checked(MemorySegment.ofArray(bytes)), 0, 0, 0);
    copy.length = length;
    return copy;
  }

  boolean isCopy() {
    return context == 0;
  }
}
