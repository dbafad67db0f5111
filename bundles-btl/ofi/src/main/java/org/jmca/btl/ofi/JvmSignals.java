package org.jmca.btl.ofi;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Puts the JVM's signal handlers back when it closes. A JVM meets SIGSEGV in its everyday work, and
 * some providers install handlers that take it for a crash.
 */
final class JvmSignals implements AutoCloseable {
  /** SIGILL, SIGABRT, SIGBUS, SIGFPE and SIGSEGV. */
  private static final List<Integer> SIGNALS = List.of(4, 6, 7, 8, 11);

  private static final int ROOM_FOR_SIGACTION = 256;

  /** Ranks may share a JVM, and none may save what another is about to undo. */
  private static final ReentrantLock TURN = new ReentrantLock();

  private final MemorySegment sigaction = Libfabric.inLibc("sigaction");
  private final Arena arena = Arena.ofConfined();
  private final MemorySegment saved =
      arena.allocate((long) SIGNALS.size() * ROOM_FOR_SIGACTION, Long.BYTES);

  @SuppressWarnings("LockNotBeforeTry") // until close
  JvmSignals() {
    TURN.lock();
    for (int nth = 0; nth < SIGNALS.size(); nth++) {
      int _ = Calls.status(sigaction, SIGNALS.get(nth), 0, actionAt(nth));
    }
  }

  @Override
  public void close() {
    for (int nth = 0; nth < SIGNALS.size(); nth++) {
      int _ = Calls.status(sigaction, SIGNALS.get(nth), actionAt(nth), 0);
    }
    arena.close();
    TURN.unlock();
  }

  private long actionAt(int nth) {
    return saved.address() + (long) nth * ROOM_FOR_SIGACTION;
  }
}
