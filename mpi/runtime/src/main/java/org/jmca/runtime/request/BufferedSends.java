package org.jmca.runtime.request;

import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jmca.spi.Communicator;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.Progress;
import org.jmca.spi.datatype.TypeMap;
import org.jmca.spi.pml.SendRequest;
import org.jspecify.annotations.Nullable;

/**
 * The buffered send mode. The attached buffer only sets a budget: each message is copied to an
 * array of its own, so the budget never fragments.
 */
public final class BufferedSends {
  /** What each message takes of the budget, beside its bytes. */
  public static final int OVERHEAD = 128;

  // Open MPI sends a short message with no buffer attached, and programs rely on that by accident.
  private static final long SHORT_MESSAGE = 1024;
  private static final long SHORT_MESSAGE_ALLOWANCE = 1 << 20;

  /** Met once every buffered message has left. */
  public record Drained(BufferedSends sends) implements Progress.Condition {
    @Override
    public boolean isMet() {
      return sends.used.get() == 0;
    }
  }

  private record Attachment(Object buffer, long size) {}

  private final Messages messages;
  private final AtomicReference<@Nullable Attachment> attached = new AtomicReference<>();
  private final AtomicLong used = new AtomicLong();

  public BufferedSends(Messages messages) {
    this.messages = messages;
  }

  public void attach(Object buffer, long size) {
    if (!attached.compareAndSet(null, new Attachment(buffer, size))) {
      throw new MpiError(ErrorClass.BUFFER, "a buffer is attached already; detach it first");
    }
  }

  /** Waits until every buffered message has left. Returns null if no buffer was attached. */
  public @Nullable Object detach() {
    messages.await(new Drained(this));
    Attachment attachment = attached.getAndSet(null);
    return attachment == null ? null : attachment.buffer();
  }

  /** Copies the message and starts it. Returns the error of one that could not even begin. */
  public @Nullable MpiError send(
      Communicator comm, int dest, int tag, Object base, long offset, long count, TypeMap type) {
    Messages.checkDestination(comm, dest, tag);
    if (dest == Communicator.PROC_NULL) {
      return null;
    }
    long bytes = count * type.size();
    long cost = bytes + OVERHEAD;
    reserve(bytes, cost);
    try {
      byte[] copy = new byte[(int) bytes];
      type.pack(base, offset, 0, MemorySegment.ofArray(copy), 0, copy.length);
      SendRequest request = new SendRequest();
      request.prepare(
          comm, dest, tag, copy, 0, bytes, SendBuffers.packedType(type), SendRequest.Mode.BUFFERED);
      request.listen(_ -> used.addAndGet(-cost));
      messages.start(request);
      return request.error();
    } catch (RuntimeException | OutOfMemoryError failure) {
      used.addAndGet(-cost);
      throw failure;
    }
  }

  private void reserve(long bytes, long cost) {
    Attachment attachment = attached.get();
    long size = attachment == null ? 0 : attachment.size();
    long budget = size + (bytes <= SHORT_MESSAGE ? SHORT_MESSAGE_ALLOWANCE : 0);
    if (used.get() + cost > budget) {
      // Earlier messages may have been received by now.
      messages.test(() -> used.get() + cost <= budget);
    }
    long before = used.getAndAdd(cost);
    if (before + cost > budget) {
      used.addAndGet(-cost);
      throw new MpiError(
          ErrorClass.BUFFER,
          "a buffered send needs %d bytes and %d of overhead, but %s"
              .formatted(
                  bytes,
                  OVERHEAD,
                  attachment == null
                      ? "no buffer is attached"
                      : "%d of the %d attached bytes are in use".formatted(before, size)));
    }
  }
}
