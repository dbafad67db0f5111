package org.jmca.runtime.progress;

import java.lang.ref.WeakReference;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.Progress;
import org.jspecify.annotations.Nullable;

/** Polls a rank's sources on whichever thread is waiting. */
public sealed class ProgressEngine implements Progress permits TimedProgress {
  // Bounds a test under a steady stream of messages.
  private static final int POLLS_PER_TEST = 1024;

  private static final int POLLS_PER_CLOCK = 16;

  // A short path waits for about a microsecond between two polls.
  private static final int LOOKS_PER_POLL = 48;
  private static final int MOST_POLLS_OF_SHORT_PATH = 5_000;
  private static final int SHORT_CALLS_PER_POLL = 256;

  private final RankLock lock = new RankLock();
  private final Waits waits = new Waits();
  private final Spinning spinning = new Spinning();
  private final Followers followers = new Followers();
  private final SleepingThreads sleepers;
  private final ArrayDeque<Runnable> deferred = new ArrayDeque<>();
  private final AtomicReference<@Nullable MpiError> failure = new AtomicReference<>();
  // Made now, as there will be no room for it.
  private final MpiError outOfMemory =
      new MpiError(ErrorClass.NO_MEM, "this rank ran out of memory while it moved a message");
  private @Nullable Source[] sources = new Source[4];
  private Backoff backoff;
  private int sourceCount;
  private boolean polledByProgram;
  private boolean calledByProgram;
  private volatile boolean woken;
  private boolean shortPathSpins;
  private long shortPathBegan;
  private int shortCalls;
  private int fruitlessTests;
  private int inUserCode;
  private Consumer<Condition> onCancelled = _ -> {};
  private @Nullable Obstacles obstacles;
  private int faults;

  // Null until the first call that can be cancelled, so that most ranks never look.
  private volatile @Nullable ThreadLocal<@Nullable WeakReference<Cancellation>> callers;

  public ProgressEngine(SleepingThreads sleepers, Backoff backoff) {
    this.sleepers = sleepers;
    this.backoff = backoff;
  }

  /** In Init, before any other thread waits. */
  public void useBackoff(Backoff chosen) {
    backoff = chosen;
  }

  @Override
  public void lock() {
    lock.lock();
  }

  /** For the runtime's own threads: takes the lock ahead of the program's threads. */
  public void lockFirst() {
    lock.lockFirst();
  }

  /** Outside the lock: marks the start of a call's work that needs none, for a timed engine. */
  public void beginUnlockedWork() {}

  public void endUnlockedWork() {}

  /** For the runtime's own threads: runs an action under the lock, also if the rank has failed. */
  public void runFirst(Runnable action) {
    lockFirst();
    try {
      action.run();
    } finally {
      unlock();
    }
  }

  /** For the runtime's own threads: runs an action under the lock, unless the rank has failed. */
  public <T> T callFirst(Supplier<T> action) {
    lockFirst();
    try {
      checkAlive();
      return action.get();
    } finally {
      unlock();
    }
  }

  @Override
  public void unlock() {
    lock.unlock();
  }

  @Override
  public void await(Condition condition) {
    int spins = 0;
    Wait wait = null;
    int faultsSeen = 0;
    Cancellation owner = callers == null ? null : enterForCaller();
    try {
      while (!condition.isMet()) {
        if (owner != null && owner.isCancelled()) {
          giveUp(condition, owner);
        } else if (faultsSeen != faults) {
          faultsSeen = faults;
          requireNoObstacle(condition);
        } else if (step() != 0) {
          spins = 0;
          shareLock();
        } else if (spins >= 0 && (spins = spinAgain(spins)) > 0) {
          Thread.onSpinWait();
        } else if (!yieldForEvent(condition)) {
          wait = wait == null ? waits.begin(condition) : wait;
          sleepForEvent(condition, wait, owner, faultsSeen);
        }
      }
    } finally {
      if (owner != null) {
        owner.leave();
      }
      if (wait != null) {
        followers.leave(wait);
        waits.end(wait);
      }
    }
  }

  @Override
  public boolean test(Condition condition) {
    for (int polls = 0; polls < POLLS_PER_TEST && !condition.isMet(); polls++) {
      if (step() == 0) {
        restAfterFruitlessTest();
        break;
      }
      fruitlessTests = 0;
    }
    if (faults != 0) {
      requireNoObstacle(condition);
    }
    return condition.isMet();
  }

  @Override
  public int looks(int pollsSoFar) {
    if (pollsSoFar > 0) {
      return looksAfterPoll(pollsSoFar);
    }
    shortPathSpins = backoff.spins() > 0 && spinning.isWorthTrying();
    return failure.get() != null ? 0 : shortPathSpins ? LOOKS_PER_POLL : 1;
  }

  private int looksAfterPoll(int polls) {
    if (lock.isWanted() || !deferred.isEmpty()) {
      return 0;
    }
    long now = System.nanoTime();
    shortPathBegan = polls == 1 ? now : shortPathBegan;
    if (now - shortPathBegan > backoff.yieldNanos() || polls > MOST_POLLS_OF_SHORT_PATH) {
      return 0;
    }
    // After an event, the caller must see first whether that was its own.
    if (poll() == 0) {
      shortPathSpins = shortPathSpins && spinning.goesOn(polls == 1);
      if (!shortPathSpins) {
        yieldUnlocked();
      }
    }
    return failure.get() != null ? 0 : shortPathSpins ? LOOKS_PER_POLL : 1;
  }

  @Override
  public void shortCallEnded() {
    calledByProgram = true;
    if (++shortCalls % SHORT_CALLS_PER_POLL == 0) {
      polledByProgram = true;
      poll();
    }
  }

  /** Under the lock: takes in what has arrived, with no pause and no user code. */
  public void drain() {
    int polls = 0;
    while (polls < POLLS_PER_TEST && poll() != 0) {
      polls++;
    }
  }

  /** Under the lock: polls every source once, and returns how many things happened. */
  public int poll() {
    if (failure.get() != null) {
      return 0;
    }
    int events = 0;
    try {
      // Downwards, because a source may take itself out.
      for (int i = sourceCount - 1; i >= 0; i--) {
        Source source = sources[i];
        if (source != null) {
          events += source.poll();
        }
      }
    } catch (MpiError broken) {
      fail(broken);
    } catch (RuntimeException broken) {
      fail(new MpiError(ErrorClass.INTERN, "a component failed: " + broken, broken));
    } catch (OutOfMemoryError midway) {
      fail(outOfMemory); // A fragment may be lost, so catching the error cannot save the rank.
      throw midway;
    }
    if (events != 0) {
      wakeSleepers();
    }
    return events;
  }

  /**
   * For the service thread's timer: polls once, unless the program has polled since the last call
   * or holds the lock. Returns whether anything happened.
   */
  boolean pollIfNeglected() {
    if (!lock.tryLock()) {
      // Unguarded, but only a status shows it. The holder may be a thread of the library's.
      if (polledByProgram || calledByProgram) {
        waits.noteProgram();
      }
      return false;
    }
    try {
      boolean neglected = !polledByProgram;
      if (polledByProgram || calledByProgram) {
        waits.noteProgram();
      }
      polledByProgram = false;
      calledByProgram = false;
      return neglected && poll() != 0;
    } finally {
      lock.unlock();
    }
  }

  @Override
  public void activate(Source source) {
    if (sourceCount == sources.length) {
      sources = Arrays.copyOf(sources, 2 * sourceCount);
    }
    sources[sourceCount++] = source;
  }

  @Override
  public void deactivate(Source source) {
    for (int i = 0; i < sourceCount; i++) {
      if (sources[i] == source) {
        sources[i] = sources[--sourceCount];
        sources[sourceCount] = null;
        return;
      }
    }
  }

  @Override
  public void defer(Runnable userCode) {
    deferred.add(userCode);
    wake();
  }

  @Override
  public void wake() {
    woken = true;
    sleepers.wakeAll();
  }

  @Override
  public void fail(MpiError cause) {
    failure.compareAndSet(null, cause);
    wake();
  }

  /** Null unless this engine times the program's calls. */
  public @Nullable CallClock clock() {
    return null;
  }

  /** Says whose the current thread's waits are from now on; with null, nobody's. */
  public void callFor(@Nullable Cancellation owner) {
    var all = callers;
    if (all == null && owner != null) {
      synchronized (this) {
        all = callers == null ? new ThreadLocal<>() : callers;
        callers = all;
      }
    }
    WeakReference<Cancellation> reference = owner == null ? null : owner.reference;
    if (all != null && all.get() != reference) {
      all.set(reference);
    }
  }

  /** In Init. The listener runs under the lock, with what a cancelled wait was for. */
  public void onCancelled(Consumer<Condition> listener) {
    onCancelled = listener;
  }

  /** Under the lock, after a fault: has every wait, now and later, look for an obstacle once. */
  public void reconsiderWaits(Obstacles found) {
    obstacles = found;
    faults = faults % Integer.MAX_VALUE + 1;
    followers.wakeAll();
    wake();
  }

  /** Whose the current thread's waits are. */
  public @Nullable Cancellation caller() {
    var all = callers;
    WeakReference<Cancellation> reference = all == null ? null : all.get();
    return reference == null ? null : reference.get();
  }

  public Waits waits() {
    return waits;
  }

  /** Under the lock: whether a waiting thread is running deferred code, or is about to. */
  public boolean hasUserCode() {
    return inUserCode > 0 || !deferred.isEmpty();
  }

  /** Why the rank cannot go on, if it cannot. Nothing is polled after that. */
  public @Nullable MpiError failure() {
    return failure.get();
  }

  /** Throws the rank's failure, if it has one, with the caller's stack. */
  public void checkAlive() {
    MpiError cause = failure.get();
    if (cause != null) {
      throw cause.again();
    }
  }

  private int step() {
    polledByProgram = true;

    int events = poll();
    if (!deferred.isEmpty()) {
      runUserCode();
      return events + 1;
    }
    if (events == 0) {
      checkAlive();
    }
    return events;
  }

  private void runUserCode() {
    Runnable userCode = deferred.removeFirst();
    inUserCode++;
    lock.unlock();
    try {
      userCode.run();
    } finally {
      lock.lock();
      inUserCode--;
    }
    wakeSleepers();
  }

  private void wakeSleepers() {
    if (sleepers.any()) {
      sleepers.wakeAll();
    }
    followers.wakeProbes();
  }

  /** Returns the number of the next spin, or -1 if it is time to yield. */
  private int spinAgain(int spins) {
    boolean goesOn =
        spins == 0
            ? backoff.spins() > 0 && spinning.isWorthTrying()
            : spins % POLLS_PER_CLOCK != 0 || spinning.goesOn(spins == POLLS_PER_CLOCK);
    return goesOn && !lock.isWanted() ? spins + 1 : -1;
  }

  /** Yields for a while. Returns whether something has happened or the condition is met. */
  private boolean yieldForEvent(Condition condition) {
    long start = System.nanoTime();
    do {
      yieldUnlocked();
      if (condition.isMet() || step() != 0) {
        return true;
      }
    } while (System.nanoTime() - start < backoff.yieldNanos());
    return false;
  }

  private @Nullable Cancellation enterForCaller() {
    Cancellation owner = caller();
    if (owner != null) {
      owner.enter();
    }
    return owner;
  }

  private void giveUp(Condition condition, Cancellation owner) {
    checkAlive();
    onCancelled.accept(condition);
    owner.check();
  }

  private void requireNoObstacle(Condition condition) {
    Obstacles known = obstacles;
    if (known != null && !condition.isMet() && known.standInWayOf(condition)) {
      drain(); // What it waits for may have arrived.
      if (!condition.isMet()) {
        known.interrupt(condition);
      }
    }
  }

  private boolean goesOn(Condition condition, @Nullable Cancellation owner, int faultsSeen) {
    return !condition.isMet() && faultsSeen == faults && (owner == null || !owner.isCancelled());
  }

  private void sleepForEvent(
      Condition condition, Wait wait, @Nullable Cancellation owner, int faultsSeen) {
    int nth = 0;
    // The flag ends any park at once. So does setting it again, hence not between two sleeps.
    boolean interrupted = Thread.interrupted();
    try {
      while (goesOn(condition, owner, faultsSeen) && followers.follow(wait)) {
        checkAlive();
        followers.sleep(wait, lock);
        interrupted |= Thread.interrupted();
      }
      while (goesOn(condition, owner, faultsSeen) && sleep(condition, wait, nth)) {
        interrupted |= Thread.interrupted();
        waits.looked(wait);
        nth = Math.min(nth + 1, Integer.SIZE);
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** Returns false if the last look before sleeping found something to do. */
  private boolean sleep(Condition condition, Wait wait, int nth) {
    checkAlive();
    int prepared = sleepers.prepare();
    try {
      if (woken) {
        // Messages may have come outside a poll, as at the end of a swap.
        woken = false;
        followers.wakeProbes();
      }
      for (int i = sourceCount - 1; i >= 0; i--) {
        Source source = sources[i];
        if (source != null) {
          source.willSleep();
        }
      }
      if (step() != 0 || condition.isMet()) {
        return false;
      }
      sleepers.sleep(lock, prepared, nth, wait.looked - wait.began);
    } finally {
      sleepers.leave(prepared, failure.get() == null);
    }
    // A thread that was woken need not arm the bell again to find out why.
    return step() == 0;
  }

  private void shareLock() {
    if (lock.isWanted()) {
      yieldUnlocked();
    }
  }

  // A loop of tests is a wait too, and must let other threads and ranks run.
  private void restAfterFruitlessTest() {
    if (fruitlessTests < backoff.spins()) {
      fruitlessTests++;
      shareLock();
    } else {
      yieldUnlocked();
    }
  }

  private void yieldUnlocked() {
    boolean naps = spinning.shouldNap();
    lock.unlock();
    long start = System.nanoTime();
    if (naps) {
      LockSupport.parkNanos(1);
    } else {
      Backoff.giveWay();
    }
    long nanos = System.nanoTime() - start;
    lock.lock();
    spinning.yielded(nanos);
  }
}
