package org.jmca.spi.pml;

import java.lang.foreign.MemorySegment;
import org.jmca.spi.Communicator;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.datatype.Rows;
import org.jmca.spi.datatype.TypeMap;
import org.jspecify.annotations.Nullable;

/** A receive. Once complete, {@link #end()} is the number of packed bytes that it got. */
public final class ReceiveRequest extends Transfer {
  /** Runs under the lock, before any byte is stored. It must not call the pml. */
  @FunctionalInterface
  public interface MatchListener {
    void matched(ReceiveRequest request, long messageBytes);
  }

  /** Runs under the lock, and makes the memory for a message that has matched. */
  @FunctionalInterface
  public interface Allocator {
    /** Null stands for the usual bytes. */
    @Nullable Object allocate(long messageBytes, long messageSignature);
  }

  private static final long LONGEST_ARRAY = Integer.MAX_VALUE - 8;

  private boolean allocates;
  private boolean outlastsFailures;
  private @Nullable Allocator allocator;
  private int matchedSource;
  private int matchedTag;
  private long matchedSignature;
  private @Nullable MatchListener matchListener;

  public ReceiveRequest() {}

  /** Makes it a pending receive of at most {@code bytes} packed bytes. */
  public void prepare(
      Communicator comm, int source, int tag, Object base, long offset, long bytes, TypeMap type) {
    address(comm, source, tag);
    buffer(base, offset, bytes, type);
    allocates = false;
    matchedSource = source;
    matchedSignature = 0;
  }

  /**
   * Makes it a pending receive of any length. When it matches, {@link #base()} becomes a new {@code
   * byte[]} of that length or, past the limit of arrays, a heap segment.
   */
  public void prepareAllocating(Communicator comm, int source, int tag) {
    prepareAllocating(comm, source, tag, null);
  }

  /** The same, into what the allocator makes. */
  public void prepareAllocating(
      Communicator comm, int source, int tag, @Nullable Allocator newAllocator) {
    allocator = newAllocator;
    address(comm, source, tag);
    forgetBuffer();
    allocates = true;
    matchedSource = source;
    matchedSignature = 0;
  }

  /**
   * For the pml: pairs it with a message, and sets {@link #end()}. A message that does not fit
   * fills the buffer and spoils the request.
   */
  public void match(int source, int tag, long messageBytes) {
    match(source, tag, messageBytes, 0);
  }

  /** The same, for a message that may have a {@linkplain #signature signature}. */
  public void match(int source, int tag, long messageBytes, long messageSignature) {
    matchedSignature = messageSignature;
    matchedSource = source;
    matchedTag = tag;
    if (matchListener != null) {
      matchListener.matched(this, messageBytes);
    }
    if (allocates) {
      allocate(messageBytes);
    }
    if (messageBytes > bytes()) {
      spoil(truncation(messageBytes));
    } else if (messageSignature != 0
        && tag >= 0
        && Rows.differInShape(messageSignature, base(), messageBytes, type())) {
      spoil(
          new MpiError(
              ErrorClass.TRUNCATE,
              "rank %d sent rows %s on %s, but rank %d's receive has rows of other lengths"
                  .formatted(source, describe(tag), comm(), comm().rank())));
    }
    end(Math.min(messageBytes, bytes()));
  }

  /** For a wrapper, which must take its listener away again with null. */
  public void listenForMatch(@Nullable MatchListener listener) {
    matchListener = listener;
  }

  /**
   * For the runtime: whether, as a receive from any source, it stays posted when a member fails.
   */
  public boolean outlastsFailures() {
    return outlastsFailures;
  }

  /** For a facade whose program holds the request, and can wait for it again. */
  public void outlastFailures(boolean outlasts) {
    outlastsFailures = outlasts;
  }

  /** Until it has matched, the source that was asked for. */
  public int matchedSource() {
    return matchedSource;
  }

  public int matchedTag() {
    return matchedTag;
  }

  public long matchedSignature() {
    return matchedSignature;
  }

  private void allocate(long length) {
    try {
      Object typed = allocator == null ? null : allocator.allocate(length, matchedSignature);
      Object fresh =
          typed != null
              ? typed
              : length <= LONGEST_ARRAY
                  ? new byte[(int) length]
                  : MemorySegment.ofArray(
                          new long[Math.toIntExact(Math.ceilDiv(length, Long.BYTES))])
                      .asSlice(0, length);
      buffer(fresh, 0, length, TypeMap.BYTE);
    } catch (OutOfMemoryError | ArithmeticException tooLong) {
      // This runs inside a transport's poll, which must go on for the other messages.
      buffer(base(), 0, 0, TypeMap.BYTE);
      spoil(
          new MpiError(
              ErrorClass.NO_MEM,
              "the heap has no room for a message of %d bytes from rank %d"
                  .formatted(length, matchedSource),
              tooLong));
    }
  }

  private MpiError truncation(long messageBytes) {
    return new MpiError(
        ErrorClass.TRUNCATE,
        "rank %d sent %d bytes %s on %s, but rank %d's receive has room for %d bytes"
            .formatted(
                matchedSource, messageBytes, describe(matchedTag), comm(), comm().rank(), bytes()));
  }

  @Override
  public String toString() {
    return "a receive from %s %s on %s"
        .formatted(
            rank() == Communicator.ANY_SOURCE ? "any rank" : "rank " + rank(),
            describe(tag()),
            comm());
  }
}
