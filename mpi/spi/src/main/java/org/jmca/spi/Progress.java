package org.jmca.spi;

import org.osgi.annotation.versioning.ProviderType;

/**
 * A rank's one lock, and the loop that moves its operations on. The thread that waits is the one
 * that polls. No OSGi call, blocking I/O or user code may run under the lock.
 */
@ProviderType
public interface Progress {
  /** Something that a thread waits for. It is asked under the lock. */
  @FunctionalInterface
  interface Condition {
    boolean isMet();
  }

  /** Something that needs polling. It is called under the lock. */
  @FunctionalInterface
  interface Source {
    /** Does a little work without blocking, and returns how many things happened. */
    int poll();

    /**
     * Says that a thread will poll once more and then sleep. A source whose events ring no {@link
     * Doorbell} by themselves now arranges for {@link Progress#wake} to be called.
     */
    default void willSleep() {}
  }

  /** Takes the lock, which is not reentrant. */
  void lock();

  void unlock();

  /**
   * Under the lock: polls until the condition is met. It gives the lock up meanwhile when others
   * want it, backs off from spinning to sleeping, and holds the lock when it returns or throws.
   * Interrupts are kept for later.
   *
   * @throws MpiError if the rank has failed
   */
  void await(Condition condition);

  /**
   * Under the lock: polls until the condition is met or nothing more happens, and never waits for a
   * peer. Like {@link #await}, it may give the lock up meanwhile.
   */
  boolean test(Condition condition);

  /**
   * Under the lock, for a short path that waits for one thing only: how often it may look for that
   * before it asks again. Each later question polls, and may give the lock up for a moment. The
   * answer is 0 once the wait has become long or another thread has work, and the call must then go
   * to {@link #await}.
   */
  default int looks(int pollsSoFar) {
    return pollsSoFar == 0 ? 1 : 0;
  }

  /** Under the lock: polls now and then, so that calls which never wait starve nothing else. */
  default void shortCallEnded() {}

  /** Under the lock: starts polling a source that is not being polled. */
  void activate(Source source);

  /**
   * Under the lock: stops polling a source, if it was polled. An idle source should cost nothing.
   */
  void deactivate(Source source);

  /** Under the lock: has the next application thread that waits or tests run this, unlocked. */
  void defer(Runnable userCode);

  /** From any thread: makes sleeping threads look again. */
  void wake();

  /** From any thread: this rank cannot go on. Every wait, now and later, throws the first cause. */
  void fail(MpiError cause);
}
