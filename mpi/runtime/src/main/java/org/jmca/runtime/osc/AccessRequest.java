package org.jmca.runtime.osc;

import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.Request;
import org.jspecify.annotations.Nullable;

/**
 * The request of an rPut or its like. It ends with no help from the target's program, and holds
 * nothing of the module.
 */
public final class AccessRequest extends Request {
  private final String call;
  private final Link link;
  private final int target;

  private AccessRequest(String call, Link link, int target) {
    this.call = call;
    this.link = link;
    this.target = target;
  }

  static AccessRequest of(String call, Link link, int target, @Nullable Request flush) {
    AccessRequest request = new AccessRequest(call, link, target);
    if (flush == null) {
      request.complete();
      return request;
    }
    link.locked(
        () -> {
          if (flush.isMet()) {
            request.follow(flush);
          } else {
            link.requests.add(request);
            flush.listen(request::follow);
          }
        });
    return request;
  }

  private void follow(Request flush) {
    link.requests.remove(this);
    MpiError error = link.errorOf(flush);
    if (error != null) {
      spoil(error);
    }
    complete();
  }

  /** Under the lock. */
  void abandon(String why) {
    fail(new MpiError(ErrorClass.WIN, link + " " + why));
  }

  @Override
  public String toString() {
    return "%s on %s, at rank %d".formatted(call, link, target);
  }
}
