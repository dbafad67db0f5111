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
  private final ModuleLink link;
  private final int target;
  private boolean freed;

  private AccessRequest(String call, ModuleLink link, int target) {
    this.call = call;
    this.link = link;
    this.target = target;
  }

  static AccessRequest of(String call, ModuleLink link, int target, @Nullable Request flush) {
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
            link.failIfTargetLeft(request);
          }
        });
    return request;
  }

  /** Notes that a wait or a test has told the program how it ended. */
  public void markSeen() {
    if (error() != null) {
      link.unreported.seen(this);
    }
  }

  /** Notes that the program will not ask how it ends, so that a flush must tell of a failure. */
  public void markFreed() {
    link.progress.lock();
    try {
      freed = true;
      if (error() != null) {
        link.unreported.freed(this);
      }
    } finally {
      link.progress.unlock();
    }
  }

  private void follow(Request flush) {
    link.requests.remove(this);
    MpiError error = link.errorOf(flush);
    if (error != null) {
      spoil(error);
      if (freed) {
        link.unreported.freed(this);
      } else {
        link.unreported.add(this);
      }
    }
    complete();
  }

  int target() {
    return target;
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
