package org.jmca.btl.ofi;

import static org.jmca.btl.ofi.Constants.FI_EAVAIL;
import static org.jmca.btl.ofi.Constants.ROOM_FOR_ATTRIBUTES;
import static org.jmca.btl.ofi.Constants.SIZEOF_FI_CQ_MSG_ENTRY;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.function.Consumer;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.datatype.ModuleMemory;
import org.jspecify.annotations.Nullable;

/**
 * Reads an endpoint's completions, which is also what moves a provider on. The rank's lock guards
 * it.
 */
final class CompletionQueue {
  private static final int BATCH = 16;

  private final Endpoint endpoint;
  private final Buffers buffers;
  private final Consumer<String> onStrayError;
  private final MemorySegment read;
  private final MemorySegment error;
  private final ModuleMemory entries;
  private final long entriesAddress;
  private int next;
  private int count;
  private boolean hasError;

  /** {@code onStrayError} hears of errors that belong to no buffer. */
  CompletionQueue(
      Endpoint endpoint,
      Buffers buffers,
      Arena arena,
      boolean guarded,
      Consumer<String> onStrayError) {
    this.endpoint = endpoint;
    this.buffers = buffers;
    this.onStrayError = onStrayError;
    this.read = Field.CALL_CQ_READ.function(Field.OF_CQ_OPS.get(endpoint.queue));
    this.error = arena.allocate(ROOM_FOR_ATTRIBUTES, Long.BYTES);
    this.entries =
        ModuleMemory.owned(
            arena.allocate((long) BATCH * SIZEOF_FI_CQ_MSG_ENTRY, Long.BYTES), guarded);
    this.entriesAddress = entries.segment().address();
  }

  /** Whether a completion or an error waits. */
  boolean hasNews() {
    if (next == count && !hasError) {
      long found = Calls.call(read, endpoint.queue, entriesAddress, BATCH, 0, 0, 0);
      next = 0;
      count = (int) Math.max(0, found);
      hasError = found == -FI_EAVAIL;
      if (found < 0 && found != Endpoint.BUSY && !hasError) {
        throw new MpiError(
            ErrorClass.OTHER,
            "btl/ofi cannot poll " + endpoint.provider + ": " + endpoint.library.describe(found));
      }
    }
    return next < count || hasError;
  }

  /**
   * After {@link #hasNews}: the buffer of the next completion. If it is a receive's, it has its
   * length.
   */
  @Nullable Buffer peek() {
    if (hasError) {
      return null;
    }
    long entry = (long) next * SIZEOF_FI_CQ_MSG_ENTRY;
    Buffer buffer = buffers.withContext(entries.getLong(entry + Field.ENTRY_OP_CONTEXT.offset));
    if (buffer != null) {
      buffer.length = (int) entries.getLong(entry + Field.ENTRY_LEN.offset) - endpoint.prefix;
    }
    return buffer;
  }

  void skip() {
    next++;
  }

  /** Tells the owners of what has completed, and returns how many that was. */
  int dispatch() {
    if (!hasNews()) {
      return 0;
    } else if (hasError) {
      dispatchError();
      return 1;
    }
    int events = count - next;
    while (next < count) {
      Buffer buffer = peek();
      skip();
      Buffer.Owner owner = buffer == null ? null : buffer.owner;
      if (buffer != null && owner != null) {
        buffer.owner = null;
        owner.completed(buffer);
      }
    }
    return events;
  }

  void revoke() {
    entries.revoke();
  }

  private void dispatchError() {
    hasError = false;
    error.fill((byte) 0);
    MemorySegment readError = Field.CALL_CQ_READERR.function(Field.OF_CQ_OPS.get(endpoint.queue));
    if (Calls.call(readError, endpoint.queue, error.address()) != 1) {
      return;
    }
    String reason = endpoint.library.describe(Field.ERROR_ERR.get(error.address()));
    Buffer buffer = buffers.withContext(Field.ERROR_OP_CONTEXT.get(error.address()));
    Buffer.Owner owner = buffer == null ? null : buffer.owner;
    if (buffer == null || owner == null) {
      onStrayError.accept(reason);
    } else {
      buffer.owner = null;
      owner.failed(buffer, reason);
    }
  }
}
