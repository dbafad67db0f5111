package org.jmca.runtime.progress;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import org.jmca.spi.Progress;
import org.jmca.support.thread.LibraryGroup;

/**
 * Who waits in a rank, and when its program was last seen in MPI. Only a thread that is about to
 * sleep and the service thread's timer write here, so a message costs nothing. The rank's lock
 * guards all but the two times.
 */
public final class Waits {
  private static final long LONG_NANOS = 400_000_000;
  // A few turns of the service thread's timer.
  private static final long AWAY_NANOS = 200_000_000;

  private final List<Wait> current = new ArrayList<>();
  private final ArrayDeque<Wait> spare = new ArrayDeque<>();
  private Runnable onLongWait = () -> {};
  private long count;
  private boolean severalCallers;
  private volatile Thread firstCaller = Thread.currentThread();
  private volatile long lastSeen = System.nanoTime();
  private volatile long cameBack = lastSeen;

  Waits() {}

  /** The listener runs under the lock, once for each wait that {@linkplain Wait#isLong is long}. */
  public void onLongWait(Runnable listener) {
    onLongWait = listener;
  }

  /** The thread that called Init. */
  public Thread firstCaller() {
    return firstCaller;
  }

  /** Init does its work on another thread than its caller. */
  public void setFirstCaller(Thread thread) {
    firstCaller = thread;
  }

  /** The waits of the program's threads, oldest first. */
  public List<Wait> current() {
    return of(this::isProgramThread);
  }

  /** The waits of some threads, oldest first. */
  public List<Wait> of(Predicate<Thread> threads) {
    return current.stream()
        .filter(wait -> threads.test(wait.thread()))
        .sorted(Comparator.comparingLong(Wait::number))
        .toList();
  }

  /** Also of a thread of the library's, which may wait for a future. */
  public boolean hasLongWait() {
    return current.stream().anyMatch(Wait::isLong);
  }

  /** Whether a second thread of the program has ever had to wait. */
  public boolean hasSeveralCallers() {
    return severalCallers;
  }

  /** Whether the program has waited or tested within the last moments. */
  public boolean isCommunicating(long now) {
    return now - lastSeen < AWAY_NANOS;
  }

  /** When the program began to communicate, or else when it stopped. */
  public long since(long now) {
    return isCommunicating(now) ? cameBack : lastSeen;
  }

  void noteProgram() {
    long now = System.nanoTime();
    if (!isCommunicating(now)) {
      cameBack = now;
    }
    lastSeen = now;
  }

  Wait begin(Progress.Condition condition) {
    Wait wait = spare.isEmpty() ? new Wait() : spare.pop();
    Thread thread = Thread.currentThread();
    wait.thread = thread;
    wait.condition = condition;
    wait.number = ++count;
    wait.began = System.nanoTime();
    wait.looked = wait.began;
    wait.isLong = false;
    wait.place = current.size();
    current.add(wait);
    severalCallers = severalCallers || (thread != firstCaller && isProgramThread(thread));
    return wait;
  }

  void looked(Wait wait) {
    wait.looked = System.nanoTime();
    if (!wait.isLong && wait.looked - wait.began > LONG_NANOS) {
      wait.isLong = true;
      try {
        onLongWait.run();
      } catch (OutOfMemoryError _) {
        // Another thread has filled the heap, and may make room. This one only waits.
        wait.isLong = false;
        wait.began = System.nanoTime();
      }
    }
  }

  void end(Wait wait) {
    Wait last = current.removeLast();
    if (last != wait) {
      last.place = wait.place;
      current.set(wait.place, last);
    }
    wait.thread = null;
    wait.condition = null;
    spare.push(wait);
    long waited = System.nanoTime() - wait.began;
    if (waited >= SlowCalls.SLOW_NANOS) {
      SlowCalls.ended(waited);
    }
  }

  private boolean isProgramThread(Thread thread) {
    return thread == firstCaller || !LibraryGroup.isLibrarys(thread);
  }
}
