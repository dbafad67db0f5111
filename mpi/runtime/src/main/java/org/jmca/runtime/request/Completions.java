package org.jmca.runtime.request;

import java.util.Arrays;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jmca.runtime.progress.RequestsCondition;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.Request;
import org.jspecify.annotations.Nullable;

/**
 * One wait or test on several requests. A null entry stands for an inactive request, and is passed
 * over. The requests' own errors are left to the caller.
 */
public final class Completions implements RequestsCondition {
  private static final int ALL = -1;

  private final Messages messages;
  private final @Nullable Request[] requests;
  private final boolean waits;
  private int[] found = {};
  private int firstPending;
  private int wanted;
  private boolean mayEndEarly;
  private @Nullable MpiError @Nullable [] unfinishedErrors;

  public Completions(Messages messages, @Nullable Request[] requests, boolean waits) {
    this.messages = messages;
    this.requests = requests;
    this.waits = waits;
  }

  /** Lets a fault end the wait, for a caller that then asks for each {@link #whyUnfinished}. */
  public Completions endingEarly() {
    mayEndEarly = true;
    return this;
  }

  /** For a caller that has the lock, and waits by itself. */
  Completions allOrFault() {
    wanted = ALL;
    return endingEarly();
  }

  /** Whether a fault has ended the wait. */
  public boolean hasEndedEarly() {
    return unfinishedErrors != null;
  }

  /** Null unless the wait has ended early, with this request still pending. */
  public @Nullable MpiError whyUnfinished(int index) {
    return unfinishedErrors == null ? null : unfinishedErrors[index];
  }

  /**
   * Under the lock: whether a request is stalled or, if all are wanted, has met a fault. The others
   * may then wait for ranks that have gone to recover from it.
   */
  public boolean isHopeless(Function<Request, @Nullable MpiError> whyStalled) {
    if (!mayEndEarly) {
      return false;
    }
    for (Request request : requests) {
      MpiError error = request == null || !request.isMet() ? null : request.error();
      if ((needsAll() && error != null && error.errorClass().isFault())
          || (request != null && whyStalled.apply(request) != null)) {
        return true;
      }
    }
    return false;
  }

  /** Under the lock: has it met. The stalled requests count as found. */
  public void endEarly(Function<Request, @Nullable MpiError> whyStalled) {
    MpiError pending = new MpiError(ErrorClass.PENDING, "it has neither failed nor completed");
    @Nullable MpiError[] errors = new MpiError[requests.length];
    IntStream.Builder stalled = IntStream.builder();
    for (int index = 0; index < requests.length; index++) {
      Request request = requests[index];
      if (request != null && !request.isMet()) {
        MpiError own = whyStalled.apply(request);
        errors[index] = own == null ? pending : own;
        if (own != null) {
          stalled.add(index);
        }
      }
    }
    unfinishedErrors = errors;
    found = stalled.build().limit(Math.max(0, wanted)).toArray();
  }

  /** Whether all are complete. */
  public boolean all() {
    return advance(ALL);
  }

  /** The indexes of the first complete ones, at most so many. A wait finds at least one. */
  public int[] some(int most) {
    advance(most);
    return found;
  }

  @Override
  public boolean isMet() {
    return hasEndedEarly() || (needsAll() ? areAllComplete() : findComplete(wanted));
  }

  @Override
  public boolean needsAll() {
    return wanted == ALL;
  }

  @Override
  public Stream<Request> unfinished() {
    return Arrays.stream(requests, firstPending, requests.length).flatMap(Stream::ofNullable);
  }

  private boolean advance(int most) {
    wanted = most;
    if (!waits) {
      return messages.test(this);
    }
    messages.await(this);
    return true;
  }

  private boolean areAllComplete() {
    while (firstPending < requests.length
        && (requests[firstPending] == null || isComplete(firstPending))) {
      firstPending++;
    }
    return firstPending == requests.length;
  }

  private boolean findComplete(int most) {
    int index = 0;
    while (index < requests.length && !isComplete(index)) {
      index++;
    }
    if (index == requests.length) {
      return false;
    }
    int[] indexes = new int[Math.min(most, requests.length - index)];
    int number = 0;
    for (; index < requests.length && number < indexes.length; index++) {
      if (isComplete(index)) {
        indexes[number++] = index;
      }
    }
    found = Arrays.copyOf(indexes, number);
    return true;
  }

  private boolean isComplete(int index) {
    Request request = requests[index];
    return request != null && request.isMet();
  }
}
