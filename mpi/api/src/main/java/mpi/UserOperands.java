package mpi;

import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * The two direct buffers of one call of a {@link UserFunction}. The collector would free direct
 * memory only when the heap fills, so short ones are reused and long ones are freed at once.
 */
final class UserOperands implements AutoCloseable {
  private static final int LONGEST_KEPT = 4 << 20;

  /** Not a thread's own, since threads come and go, and a function may start a reduction. */
  private static final ArrayDeque<UserOperands> IDLE = new ArrayDeque<>();

  private final @Nullable Arena arena;
  private final ByteBuffer memory;
  private ByteBuffer in;
  private ByteBuffer inOut;

  private UserOperands(@Nullable Arena arena, int each) {
    this.arena = arena;
    this.memory =
        arena == null
            ? ByteBuffer.allocateDirect(2 * each)
            : arena.allocate(2L * each, Long.BYTES).asByteBuffer();
    this.in = memory.slice(0, 0);
    this.inOut = in;
  }

  /** Each has just so many bytes, in the machine's order. */
  static UserOperands borrow(int bytes) {
    UserOperands operands =
        bytes > LONGEST_KEPT
            ? new UserOperands(Arena.ofShared(), Math.ceilDiv(bytes, Long.BYTES) * Long.BYTES)
            : reused(bytes);
    if (operands.in.capacity() != bytes) {
      operands.in = operands.memory.slice(0, bytes);
      operands.inOut = operands.memory.slice(operands.memory.capacity() / 2, bytes);
    }
    operands.in.clear().order(ByteOrder.nativeOrder());
    operands.inOut.clear().order(ByteOrder.nativeOrder());
    return operands;
  }

  private static UserOperands reused(int bytes) {
    UserOperands idle;
    synchronized (IDLE) {
      idle = IDLE.pollFirst();
    }
    // Doubling keeps what has been outgrown below what is in use.
    return idle != null && idle.memory.capacity() >= 2 * bytes
        ? idle
        : new UserOperands(null, Integer.highestOneBit(Math.max(Long.BYTES, bytes - 1)) * 2);
  }

  ByteBuffer in() {
    return in;
  }

  ByteBuffer inOut() {
    return inOut;
  }

  @Override
  public void close() {
    if (arena != null) {
      arena.close();
      return;
    }
    synchronized (IDLE) {
      IDLE.addFirst(this);
    }
  }
}
