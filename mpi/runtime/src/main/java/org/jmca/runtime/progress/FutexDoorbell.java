package org.jmca.runtime.progress;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import org.jmca.spi.Doorbell;
import org.jmca.spi.datatype.ModuleMemory;
import org.jmca.support.SharedFile;
import org.jmca.support.linux.Futex;
import org.jspecify.annotations.Nullable;

/**
 * A rank's doorbell, as that rank or a peer on its host sees it: one shared int, which is odd while
 * the rank means to sleep. Ringing makes it even again, so a sleep that begins late returns at
 * once.
 *
 * <p>A ringer puts no fence between its message and its look at the bell, since that would stall
 * every send. It can thus miss a bell that is armed in the same instant. Sleeps have time limits,
 * the first a short one, so that costs a delay and never a hang.
 */
public final class FutexDoorbell implements Doorbell {
  /** Apart, since linking it takes milliseconds, and a short job may never sleep. */
  private static final class Word {
    static final VarHandle STATE = JAVA_INT.varHandle().withInvokeExactBehavior();
  }

  private volatile @Nullable MemorySegment word;
  private volatile @Nullable ModuleMemory watched;

  /** Silent until it is attached. */
  public FutexDoorbell() {}

  /** Finds a peer's bell by the address that the peer published. */
  public void attach(String address, Arena arena) throws IOException {
    word = SharedFile.attach(address, 0, Long.BYTES, arena);
  }

  /** Makes {@link #ringLocked} cheap, until {@link #stopWatching}. */
  public void watch(boolean guarded) {
    watched = ModuleMemory.owned(attached(), guarded);
  }

  void allocate(SharedFile file, Arena arena) throws IOException {
    word = SharedFile.allocate(file.address(), 0, Long.BYTES, arena);
  }

  @Override
  public void ring() {
    MemorySegment shared = word;
    if (shared == null) {
      return;
    }
    try {
      int state = (int) Word.STATE.getOpaque(shared, 0L);
      if ((state & 1) != 0) {
        wake(shared, state);
      }
    } catch (IllegalStateException rankHasClosed) {
      word = null;
    }
  }

  @Override
  public void ringLocked() {
    ModuleMemory memory = watched;
    if (memory == null || (memory.getInt(0) & 1) != 0) {
      ring();
    }
  }

  /** Under the lock, before the arena closes. */
  public void stopWatching() {
    watched = null;
  }

  boolean isAttached() {
    return word != null;
  }

  /** Under the owner's lock: says that a thread will sleep, and returns what to sleep on. */
  int arm() {
    return (int) Word.STATE.getAndBitwiseOr(attached(), 0L, 1) | 1;
  }

  /** Under the owner's lock: nobody sleeps any more, so ringers need make no system call. */
  void disarm() {
    MemorySegment shared = attached();
    int state = (int) Word.STATE.getVolatile(shared, 0L);
    if ((state & 1) != 0) {
      boolean _ = (boolean) Word.STATE.compareAndSet(shared, 0L, state, state + 1);
    }
  }

  void sleep(int armedState, MemorySegment timeout) {
    MemorySegment shared = word;
    if (shared != null) {
      Futex.await(shared, armedState, timeout);
    }
  }

  private static void wake(MemorySegment shared, int state) {
    if ((boolean) Word.STATE.compareAndSet(shared, 0L, state, state + 1) && Futex.isAvailable()) {
      Futex.wakeAll(shared);
    }
  }

  private MemorySegment attached() {
    MemorySegment shared = word;
    if (shared == null) {
      throw new IllegalStateException("the doorbell is not attached");
    }
    return shared;
  }
}
