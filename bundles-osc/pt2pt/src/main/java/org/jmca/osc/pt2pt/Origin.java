package org.jmca.osc.pt2pt;

import java.util.ArrayDeque;
import java.util.Objects;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.Request;
import org.jmca.spi.datatype.TypeCodec;
import org.jmca.spi.datatype.TypeMap;
import org.jspecify.annotations.Nullable;

/**
 * This member's accesses to one target. The target applies and answers them in order, so an answer
 * confirms every earlier access too. Used under the lock.
 */
final class Origin {
  /** Where an access wants its answer. */
  private record Fetch(long number, Object base, long offset, TypeMap type, long bytes) {}

  private static final class Flush extends Request {
    final long messages;
    final long accesses;

    Flush(long messages, long accesses) {
      this.messages = messages;
      this.accesses = accesses;
    }
  }

  private final int target;
  private final Outbox outbox;
  private final ArrayDeque<Fetch> fetches = new ArrayDeque<>();
  private final ArrayDeque<Flush> flushes = new ArrayDeque<>();
  private @Nullable TypeMap lastType;
  private @Nullable Request lockRequest;
  private @Nullable MpiError refusal;
  private long fetchedBytes;

  // Counts of accesses: all, up to the last that fetches, up to the last that will be confirmed,
  // and those that have been.
  private long issued;
  private long fetching;
  private long asked;
  private long confirmed;

  Origin(int target, Outbox outbox) {
    this.target = target;
    this.outbox = outbox;
  }

  /** Sends an access, after its target type if the target needs that and does not have it. */
  void issue(Message access, @Nullable TypeMap targetType) {
    if (targetType != null && targetType != lastType) {
      byte[] encoding = TypeCodec.encode(targetType);
      outbox.send(new Message(Wire.TYPE, 0, encoding.length, 0).carrying(encoding));
      lastType = targetType;
    }
    outbox.send(access);
    issued++;
  }

  /** Says where the answer to the access just issued goes. */
  void expect(Object base, long offset, TypeMap type, long bytes) {
    fetches.add(new Fetch(issued, base, offset, type, bytes));
    fetching = issued;
    asked = issued;
  }

  @Nullable Request flush(boolean local) {
    if (!local && asked < issued) {
      asked = issued;
      outbox.send(Wire.FLUSH, issued, 0);
    }
    if (outbox.takeLoss()) {
      noteClosedBuffer();
    }
    long needed = local ? fetching : issued;
    if (outbox.isEmpty() && confirmed >= needed && refusal == null) {
      return null;
    }
    Flush flush = new Flush(outbox.accepted(), needed);
    flushes.add(flush);
    settle();
    return flush;
  }

  Request lock(boolean exclusive, boolean patient) {
    Request request = new Request() {};
    lockRequest = request;
    outbox.send(Wire.LOCK, Wire.flag(exclusive), Wire.flag(patient));
    return request;
  }

  void onVerdict(Wire verdict) {
    Request request = Objects.requireNonNull(lockRequest);
    lockRequest = null;
    if (verdict.detail() == Wire.YES) {
      request.complete();
    } else {
      request.completeCancelled();
    }
  }

  void onReply(Wire reply) {
    Fetch fetch = fetches.getFirst();
    int piece = reply.dataBytes();
    try {
      fetch.type.unpack(
          fetch.base, fetch.offset, fetchedBytes, reply.segment(), reply.dataAt(), piece);
    } catch (IllegalStateException closed) {
      noteClosedBuffer();
    }
    fetchedBytes += piece;
    if (fetchedBytes == fetch.bytes) {
      endFetch();
    }
  }

  void onRefusal(Wire range) {
    if (refusal == null) {
      refusal =
          new MpiError(
              ErrorClass.RMA_RANGE,
              "bytes %d to %d of rank %d are not within one piece of live memory that it has attached"
                  .formatted(range.value(), range.value() + range.bytes() - 1, target));
    }
    if (range.detail() == Wire.YES) {
      endFetch();
    }
  }

  void confirm(long accesses) {
    confirmed = accesses;
    settle();
  }

  /** Completes the flushes that have what they wait for. The first reports any refusal. */
  void settle() {
    if (outbox.takeLoss()) {
      noteClosedBuffer();
    }
    while (!flushes.isEmpty()
        && flushes.getFirst().messages <= outbox.sent()
        && flushes.getFirst().accesses <= confirmed) {
      Flush flush = flushes.removeFirst();
      if (refusal != null) {
        flush.spoil(refusal);
        refusal = null;
      }
      flush.complete();
    }
  }

  private void noteClosedBuffer() {
    if (refusal == null) {
      refusal =
          new MpiError(
              ErrorClass.BUFFER, "its buffer's arena closed before rank " + target + " was served");
    }
  }

  private void endFetch() {
    fetchedBytes = 0;
    confirm(fetches.removeFirst().number);
  }
}
