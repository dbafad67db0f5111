package org.jmca.btl.ofi;

import static java.util.Objects.requireNonNull;
import static org.jmca.btl.ofi.Constants.SIZEOF_FI_CONTEXT2;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.stream.Stream;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.datatype.ModuleMemory;
import org.jspecify.annotations.Nullable;

/**
 * All of a module's buffers. Those for sending are made as they are needed. The rank's lock guards
 * it.
 */
final class Buffers {
  /** Dead peers keep theirs for good, and so many more may be made in their place. */
  private static final int SPARE = 1024;

  private static final int LINE = 64;

  private final Endpoint endpoint;
  private final Arena arena;
  private final boolean guarded;
  private final int room;
  private final long contexts;
  private final @Nullable Buffer[] all;
  private final @Nullable Buffer[] free;
  private int made;
  private int freeCount;
  private int mayMake;
  private boolean hasAnyForSending;
  private @Nullable Buffer forLoans;
  private boolean isLoanBufferTaken;

  /** {@code room} is for a message with its header. */
  Buffers(
      Endpoint endpoint, Arena arena, boolean guarded, int room, int forSending, int forReceiving) {
    this.endpoint = endpoint;
    this.arena = arena;
    this.guarded = guarded;
    this.room = room;
    this.mayMake = forSending;
    this.all = new Buffer[forSending + forReceiving + SPARE];
    this.free = new Buffer[all.length];
    this.contexts = arena.allocate((long) all.length * SIZEOF_FI_CONTEXT2, LINE).address();
  }

  Buffer make() throws IOException {
    return make(endpoint.prefix + room);
  }

  /** The buffer that {@link #take} would give, or null if all are in use. */
  @Nullable Buffer peek() {
    if (freeCount == 0 && mayMake > 0 && made < all.length - 1) {
      mayMake--;
      grow();
    }
    return freeCount == 0 ? null : free[freeCount - 1];
  }

  /** After {@link #peek}. */
  Buffer take() {
    return requireNonNull(free[--freeCount]);
  }

  void give(Buffer buffer) {
    free[freeCount++] = buffer;
  }

  /** So many will never come back. */
  void writeOff(int count) {
    mayMake += count;
  }

  /** The one for loans that have nowhere to land, or null while it is in use. */
  @Nullable Buffer takeForLoan() {
    if (isLoanBufferTaken) {
      return null;
    }
    forLoans = forLoans == null ? makeOrFail(Wire.LONGEST_LOAN) : forLoans;
    isLoanBufferTaken = true;
    return forLoans;
  }

  void giveAfterLoan() {
    isLoanBufferTaken = false;
  }

  /** Null for a context that is not ours, as an injected message's error has. */
  @Nullable Buffer withContext(long context) {
    long index = (context - contexts) / SIZEOF_FI_CONTEXT2;
    return context >= contexts && index < made ? all[(int) index] : null;
  }

  /** Before the arena closes. */
  void revoke() {
    Stream.of(all).limit(made).forEach(buffer -> requireNonNull(buffer).memory.revoke());
  }

  private void grow() {
    try {
      give(makeOrFail(endpoint.prefix + room));
      hasAnyForSending = true;
    } catch (MpiError refused) {
      if (!hasAnyForSending) {
        throw refused;
      }
      mayMake = 0; // Those that it has will do.
    }
  }

  private Buffer makeOrFail(int bytes) {
    try {
      return make(bytes);
    } catch (IOException failure) {
      throw new MpiError(
          ErrorClass.NO_MEM, "btl/ofi: " + failure.getMessage() + "; see ulimit -l", failure);
    }
  }

  private Buffer make(int bytes) throws IOException {
    MemorySegment memory = arena.allocate(bytes, LINE);
    long descriptor =
        Registrations.descriptorOf(
            endpoint.registrations.forLocalUse(memory, memory.address(), bytes, true));
    Buffer buffer =
        new Buffer(
            ModuleMemory.owned(memory, guarded),
            descriptor,
            contexts + (long) made * SIZEOF_FI_CONTEXT2,
            endpoint.prefix);
    all[made++] = buffer;
    return buffer;
  }
}
