package org.jmca.osc.pt2pt;

import java.util.ArrayDeque;
import java.util.Objects;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.Progress;
import org.jmca.spi.Request;
import org.jmca.spi.datatype.ElementKind;
import org.jmca.spi.datatype.TypeCodec;
import org.jmca.spi.datatype.TypeMap;
import org.jspecify.annotations.Nullable;

/**
 * This member's accesses to one target. The target applies and answers them in order, so an answer
 * confirms every earlier access too. Used under the lock.
 */
final class Origin {
  /** Where an access wants its answer. */
  private record Fetch(long number, Message access, Object base, long offset, TypeMap type) {}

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
  private final FlowControl pace;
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

  Origin(int target, Outbox outbox, FlowControl pace) {
    this.target = target;
    this.outbox = outbox;
    this.pace = pace;
  }

  /**
   * Sends an access, after its target type if the target needs that and does not have it.
   *
   * @param result where its answer goes, if it fetches
   */
  void issue(
      Message access,
      @Nullable TypeMap targetType,
      @Nullable Object result,
      long resultOffset,
      TypeMap resultType) {
    int typeBytes = 0;
    if (targetType != null && targetType != lastType) {
      byte[] encoding = TypeCodec.encode(targetType);
      outbox.send(new Message(Wire.TYPE, 0, encoding.length, 0).carrying(encoding));
      lastType = targetType;
      typeBytes = encoding.length;
    }
    if (access.tag == Wire.GET_ACCUMULATE) {
      // The target copies what it fetches, so it is asked for more only as the copies arrive.
      access.allow(pace.batchBytes);
    }
    outbox.send(access);
    issued++;
    if (result != null) {
      fetches.add(new Fetch(issued, access, result, resultOffset, resultType));
      fetching = issued;
      asked = issued;
    }
    if (pace.add(issued, access, typeBytes)) {
      askForConfirmation();
    }
  }

  /** Whether the next access must wait for the target to catch up. */
  boolean isAhead() {
    return confirmed < pace.due();
  }

  /** Met when the accesses so far no longer keep the next waiting. */
  Progress.Condition caughtUp() {
    long due = pace.due();
    return () -> confirmed >= due;
  }

  @Nullable Request flush(boolean local) {
    if (!local) {
      askForConfirmation();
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
    if (fetchedBytes == fetch.access.bytes) {
      endFetch();
    } else {
      fetch.access.allow(fetchedBytes + pace.batchBytes);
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

  void onMismatch(Wire place) {
    if (refusal == null) {
      refusal =
          new MpiError(
              ErrorClass.TYPE,
              "rank %d has attached %s at address %d, which are not values of the access's type"
                  .formatted(target, ElementKind.values()[(int) place.bytes()], place.value()));
    }
    if (place.detail() == Wire.YES) {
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
    Fetch fetch = fetches.removeFirst();
    // The rest of a refused access must still leave.
    fetch.access.allow(Long.MAX_VALUE);
    confirm(fetch.number);
  }

  private void askForConfirmation() {
    if (asked < issued) {
      asked = issued;
      outbox.send(Wire.FLUSH, issued, 0);
    }
  }
}
