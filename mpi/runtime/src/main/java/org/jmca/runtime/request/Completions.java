package org.jmca.runtime.request;

import java.util.Arrays;
import java.util.stream.Stream;
import org.jmca.runtime.progress.RequestsCondition;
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

  public Completions(Messages messages, @Nullable Request[] requests, boolean waits) {
    this.messages = messages;
    this.requests = requests;
    this.waits = waits;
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
    return needsAll() ? areAllComplete() : findComplete(wanted);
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
