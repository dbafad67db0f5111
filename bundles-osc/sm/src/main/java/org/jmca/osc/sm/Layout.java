package org.jmca.osc.sm;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.invoke.VarHandle;
import org.jmca.spi.osc.Flavor;
import org.jmca.spi.osc.OscContext;
import org.jmca.spi.osc.Signal;

/**
 * Where things lie in a window's file: a control block for each member, then each member's part.
 * The parts of a shared window touch, as the standard asks; others start on lines of their own.
 *
 * <pre>
 *   0  lock     -1 while it is held exclusively, or else the number of sharers
 *   8  waiters  how many members wait for the lock
 *  16  writers  how many of them want it exclusively
 * 128  gate     1 during an accumulate that the processor cannot make atomic
 * 256  signals  a count for each sender and kind
 * </pre>
 */
final class Layout {
  static final VarHandle LONG = JAVA_LONG.varHandle().withInvokeExactBehavior();
  static final VarHandle INT = JAVA_INT.varHandle().withInvokeExactBehavior();

  private static final long LOCK = 0;
  private static final long WAITERS = 8;
  private static final long WRITERS = 16;
  private static final long GATE = 128;
  private static final long SIGNALS = 256;
  private static final long LINE = 128;
  private static final long PAGE = 4096;
  private static final int KINDS = Signal.values().length;

  private final long block;
  private final long[] parts;
  private final long size;

  Layout(OscContext window) {
    int members = window.comm().size();
    block = roundUp(SIGNALS + (long) members * KINDS * Long.BYTES, LINE);
    parts = new long[members];
    long end = roundUp(members * block, PAGE);
    for (int member = 0; member < members; member++) {
      parts[member] = window.flavor() == Flavor.SHARED ? end : roundUp(end, LINE);
      end = Math.addExact(parts[member], window.bytes(member));
    }
    size = end;
  }

  long size() {
    return size;
  }

  long part(int member) {
    return parts[member];
  }

  long lock(int member) {
    return member * block + LOCK;
  }

  long waiters(int member) {
    return member * block + WAITERS;
  }

  long writers(int member) {
    return member * block + WRITERS;
  }

  long gate(int member) {
    return member * block + GATE;
  }

  long signals(int member, int sender, Signal signal) {
    return member * block + SIGNALS + ((long) sender * KINDS + signal.ordinal()) * Long.BYTES;
  }

  private static long roundUp(long bytes, long unit) {
    return Math.ceilDiv(bytes, unit) * unit;
  }
}
