package org.jmca.spi.osc;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jmca.spi.Progress;
import org.jmca.spi.Request;
import org.jmca.spi.datatype.TypeMap;
import org.jmca.spi.op.Predefined;
import org.jspecify.annotations.Nullable;

/** One member's side of one window. */
public interface OscModule {
  /** The lowest tag of a module's fragments. */
  int FIRST_TAG = 16;

  /** The highest. */
  int LAST_TAG = 30;

  /**
   * How long a request for a shared lock may stand back for an exclusive one that waits. Never
   * standing back would starve writers, and doing so for ever would hang correct programs.
   */
  long COURTESY_NANOS = 10_000_000;

  /** Outside the lock: acquires what the window needs here, and returns what others must know. */
  String prepare() throws IOException;

  /** Outside the lock, with every member's answer to {@link #prepare}. Fragments may follow. */
  void connect(List<String> addresses) throws IOException;

  /** A member's zeroed part of an allocated or shared window; null if it is out of reach. */
  @Nullable MemorySegment memory(int member);

  /** Whether others' accesses advance only while this rank polls. */
  boolean needsPolling();

  /** Begins to store {@code bytes} of packed data. */
  void put(
      Object base,
      long offset,
      TypeMap type,
      long bytes,
      int target,
      long address,
      TypeMap targetType);

  /** Begins to load {@code bytes} of packed data. */
  void get(
      Object base,
      long offset,
      TypeMap type,
      long bytes,
      int target,
      long address,
      TypeMap targetType);

  /**
   * Begins to combine data with the target's, atomically for each value and after this member's
   * earlier accumulates. All three types are built from one predefined type that the operation
   * takes.
   *
   * @param base the operands, which {@code NO_OP} does not read
   * @param result where the former values go, or null
   */
  void accumulate(
      Predefined op,
      Object base,
      long offset,
      TypeMap type,
      @Nullable Object result,
      long resultOffset,
      TypeMap resultType,
      long bytes,
      int target,
      long address,
      TypeMap targetType);

  /** As an accumulate, on one predefined value of 1, 2, 4 or 8 bytes, compared bit by bit. */
  void compareAndSwap(
      Object base,
      long offset,
      Object expected,
      long expectedOffset,
      Object result,
      long resultOffset,
      TypeMap type,
      int target,
      long address);

  /**
   * Asked after each access, so that accesses cannot pile up here or at the target.
   *
   * @return null, or what the caller waits for first, which needs no member's program
   */
  default Progress.@Nullable Condition congestion(int target) {
    return null;
  }

  /**
   * Sets about completing the accesses begun so far, and sending the signals and unlocks.
   *
   * @param local whether it is enough that this member's buffers are free again
   * @return null if all is done and well
   */
  @Nullable Request flush(int target, boolean local);

  /**
   * Under the lock: asks for a member's lock, which this member neither holds nor has asked for.
   *
   * @param patient whether to wait for it; if not, a refusal completes the request as cancelled
   */
  Request lock(int target, boolean exclusive, boolean patient);

  /** Under the lock, after a flush: gives a lock back. */
  void unlock(int target, boolean exclusive);

  /** Under the lock: adds one to a count at the target, and wakes it. */
  void signal(int target, Signal signal);

  /** Under the lock: how many such signals have come from a member. */
  long signals(int source, Signal signal);

  /** Under the lock: takes a fragment for this window. The bytes are valid until it returns. */
  default void onFragment(int tag, MemorySegment data, long offset, int length) {}

  /**
   * Under the lock: whether the others could go on if this member stopped now, without freeing the
   * window.
   */
  default boolean canLeave() {
    return true;
  }

  /**
   * Under the lock: a member has left so. Nothing more may reach its memory, and no access to it
   * need complete.
   */
  default void memberLeft(int member) {}

  /** Under the lock: every member is freeing the window, and has completed its accesses. */
  default void allAreFreeing() {}

  /** Under the lock, before the scope closes: stop polling, and complete nothing more. */
  void stop();
}
