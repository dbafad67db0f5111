package org.jmca.pml.ob1;

import java.lang.foreign.MemorySegment;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.datatype.Memory;
import org.jmca.spi.datatype.ModuleMemory;
import org.jmca.spi.datatype.TypeMap;
import org.jmca.spi.datatype.UserBuffers;
import org.jmca.spi.pml.ReceiveRequest;
import org.jmca.spi.pml.Transfer;
import org.jspecify.annotations.Nullable;

/** Copies between fragments and the program's buffers, whose arenas may close at any time. */
final class Buffers {
  private Buffers() {}

  static void pack(
      TypeMap type, Object base, long offset, long position, ModuleMemory to, long at, int bytes) {
    try {
      type.pack(base, offset, position, to, at, bytes);
    } catch (IllegalStateException | WrongThreadException closed) {
      throw lost("send", closed);
    }
  }

  /**
   * Appends to a matched receive. A failure spoils that request only, which still takes its bytes.
   */
  static void append(ReceiveRequest request, ModuleMemory from, long at, int bytes) {
    try {
      request.type().unpack(request.base(), request.offset(), request.position(), from, at, bytes);
    } catch (IllegalStateException | WrongThreadException closed) {
      request.spoil(lost("receive", closed));
    }
    request.advance(bytes);
  }

  /** User memory as a segment that another thread can read, or null if it has no such form. */
  static @Nullable MemorySegment lendable(Object base) {
    return switch (base) {
      case byte[] array -> MemorySegment.ofArray(array);
      case char[] array -> MemorySegment.ofArray(array);
      case short[] array -> MemorySegment.ofArray(array);
      case int[] array -> MemorySegment.ofArray(array);
      case long[] array -> MemorySegment.ofArray(array);
      case float[] array -> MemorySegment.ofArray(array);
      case double[] array -> MemorySegment.ofArray(array);
      case MemorySegment segment
          when segment.scope().isAlive() && !UserBuffers.isConfined(segment) ->
          segment;
      default -> null;
    };
  }

  /** A transfer's buffer, if a network can reach it by itself, at any time and with no gaps. */
  static @Nullable MemorySegment inNativeMemory(Transfer transfer, boolean written) {
    return transfer.base() instanceof MemorySegment segment
            && transfer.type().isContiguous()
            && transfer.error() == null
            && Memory.suitsNetwork(segment, transfer.offset(), transfer.end(), written)
        ? segment
        : null;
  }

  static MpiError lost(String operation, RuntimeException cause) {
    return new MpiError(
        ErrorClass.BUFFER,
        cause instanceof WrongThreadException
            ? "the buffer of a " + operation + " is confined to another thread"
            : "the arena of a " + operation + " buffer was closed while the message was in flight",
        cause);
  }
}
