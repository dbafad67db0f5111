package org.jmca.runtime.progress;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.jmca.base.Scope;
import org.jmca.spi.datatype.ModuleMemory;
import org.jmca.support.SharedFile;
import org.jmca.support.linux.Futex;

/**
 * A rank's sleeping threads. They sleep on its {@link FutexDoorbell}, which peers can ring. Virtual
 * threads, and all threads where there is no futex, park instead, and wake often enough to need no
 * peer.
 */
public final class SleepingThreads {
  /** What {@link #prepare} returns for a thread that will park. No armed bell has this state. */
  static final int PARKS = 0;

  private static final long FIRST_NAP_NANOS = 50_000;
  private static final int LONGEST_PARK = 4;
  private static final int LONGEST_SLEEP = 10;
  // A parked thread may be late by this fraction of the time that it has waited.
  private static final int LATENESS = 200;
  private static final long TIMEOUT_SIZE = 2 * Long.BYTES;
  // Linking the futex takes longer than a short job waits in all.
  private static final int PARKS_BEFORE_FUTEX = 200;

  private final FutexDoorbell bell = new FutexDoorbell();
  private final List<Thread> parked = new ArrayList<>();
  private final MemorySegment[] timeouts = new MemorySegment[LONGEST_SLEEP + 1];
  private final int longestPark;
  private String address = "";
  private volatile int asleep;
  private volatile boolean anyParked;
  private volatile boolean usesBell;
  private int onBell;
  private int parks;

  /** For a rank among threads. Its peers can unpark it, so it needs no bell and may park long. */
  public SleepingThreads() {
    longestPark = LONGEST_SLEEP;
  }

  /** Gives the rank a bell if it can have one. Without, it is only slower to wake. */
  public SleepingThreads(Scope scope, Path sharedMemory, Path jobFolder) {
    longestPark = LONGEST_PARK;
    if (!Futex.isAvailable()) {
      return;
    }
    try {
      SharedFile file = scope.own(SharedFile.create(sharedMemory, jobFolder));
      Arena arena = scope.own(Arena.ofShared());
      for (int nap = 0; nap < timeouts.length; nap++) {
        timeouts[nap] = arena.allocate(TIMEOUT_SIZE, Long.BYTES);
        ModuleMemory.owned(timeouts[nap], false).putLong(Long.BYTES, FIRST_NAP_NANOS << nap);
      }
      bell.allocate(file, arena);
      address = file.address();
    } catch (IOException noSharedMemory) {
      address = "";
    }
  }

  /** What peers attach a {@link FutexDoorbell} to; empty if there is none. */
  public String address() {
    return address;
  }

  boolean any() {
    return asleep != 0;
  }

  /** Under the lock: publishes the intent to sleep. One more poll and {@link #leave} follow. */
  int prepare() {
    if (parks < PARKS_BEFORE_FUTEX || !bell.isAttached() || Thread.currentThread().isVirtual()) {
      parks = Math.min(parks + 1, PARKS_BEFORE_FUTEX);
      synchronized (parked) {
        parked.add(Thread.currentThread());
        anyParked = true;
      }
      return PARKS;
    }
    onBell++;
    usesBell = true;
    return bell.arm();
  }

  /** Gives up the lock for the nth sleep of one wait, each up to twice as long as the last. */
  @SuppressWarnings("NonAtomicVolatileUpdate") // Only the holder of the lock writes it.
  void sleep(RankLock lock, int prepared, int nth, long waitedNanos) {
    asleep++;
    lock.unlock();
    try {
      if (prepared == PARKS) {
        long nap = FIRST_NAP_NANOS << Math.min(nth, longestPark);
        long patient = Math.min(waitedNanos / LATENESS, FIRST_NAP_NANOS << LONGEST_SLEEP);
        LockSupport.parkNanos(this, nth < longestPark ? nap : Math.max(nap, patient));
      } else {
        bell.sleep(prepared, timeouts[Math.min(nth, LONGEST_SLEEP)]);
      }
    } finally {
      lock.lock();
      asleep--;
    }
  }

  /** Under the lock: ends what {@link #prepare} began. A closed rank's bell is gone. */
  void leave(int prepared, boolean rankIsOpen) {
    if (prepared == PARKS) {
      synchronized (parked) {
        parked.remove(Thread.currentThread());
        anyParked = !parked.isEmpty();
      }
    } else if (--onBell == 0 && rankIsOpen) {
      bell.disarm();
    }
  }

  /** The doorbell for a peer in this JVM, which wakes the threads that park. */
  public void ringFromThread() {
    if (anyParked) {
      wakeAll();
    }
  }

  void wakeAll() {
    if (usesBell) {
      bell.ring();
    }
    synchronized (parked) {
      for (int i = 0; i < parked.size(); i++) {
        LockSupport.unpark(parked.get(i));
      }
    }
  }
}
