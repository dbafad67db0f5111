package org.jmca.runtime.coll;

import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.coll.Call;

/**
 * A collective that can start many times, and counts as complete while it is inactive. Each start
 * is planned afresh, so between starts it holds no module and no scratch memory.
 */
public final class PersistentCollective extends CollRequest {
  private final int tag;
  long starts;

  PersistentCollective(Collectives owner, Call call, long number, int tag) {
    super(owner, call, number);
    this.tag = tag;
    complete();
  }

  /** Starts it, unless it is active or has been freed. */
  public void start() {
    owner.progress.lock();
    try {
      startLocked();
    } finally {
      owner.progress.unlock();
    }
  }

  /** As {@link #start}, for a caller that holds the rank's lock. */
  public void startLocked() {
    if (!isMet() || !owner.tables.isLive(this)) {
      String state = isMet() ? " has been freed" : " is already active";
      throw new MpiError(ErrorClass.REQUEST, "the persistent " + this + state);
    }
    rearm();
    owner.tables.submit(this);
  }

  /** A start that is under way still completes. */
  public void free() {
    owner.tables.free(this);
  }

  @Override
  boolean precedes(Position position) {
    return starts < position.startsOf(number);
  }

  @Override
  int tag() {
    return tag;
  }

  @Override
  void planned() {
    starts++;
  }
}
