package org.jmca.runtime.progress;

import org.jmca.support.thread.LibraryGroup;

/**
 * An engine that also times the program's calls. A call takes the rank's lock as it begins and
 * gives it back as it ends, and a wait lets go of it by another way, so those are the edges to
 * time. It is a subclass so that an untimed rank, which never loads it, pays not even a branch.
 */
public final class TimedProgress extends ProgressEngine {
  private final CallClock clock = new CallClock();

  private TimedProgress(SleepingThreads sleepers, Backoff backoff) {
    super(sleepers, backoff);
  }

  /** It returns the plain type, or verifying its caller would load this class. */
  public static ProgressEngine of(SleepingThreads sleepers, Backoff backoff) {
    return new TimedProgress(sleepers, backoff);
  }

  @Override
  public CallClock clock() {
    return clock;
  }

  @Override
  public void lock() {
    super.lock();
    if (isProgram()) {
      clock.enter();
    }
  }

  @Override
  public void lockFirst() {
    super.lockFirst();
    if (isProgram()) {
      clock.enter();
    }
  }

  @Override
  public void unlock() {
    long due = isProgram() ? clock.leave() : 0;
    super.unlock();
    if (due != 0) {
      clock.chargeCaller(due);
    }
  }

  @Override
  public void beginUnlockedWork() {
    lock();
    super.unlock();
  }

  @Override
  public void endUnlockedWork() {
    super.lock();
    unlock();
  }

  private boolean isProgram() {
    Thread thread = Thread.currentThread();
    return thread == waits().firstCaller() || !LibraryGroup.isLibrarys(thread);
  }
}
