package org.jmca.osc.rdma;

import org.jmca.spi.osc.Signal;

/**
 * The words that a member exposes beside its part. All change by the transport's atomics.
 *
 * <pre>
 *  0  lock     see {@link RemoteLock}
 *  8  gate     1 during an accumulate that the transport cannot make atomic
 * 16  signals  a count for each sender and kind
 * </pre>
 */
final class ControlBlock {
  static final long LOCK = 0;
  static final long GATE = 8;

  private static final long SIGNALS = 16;
  private static final int KINDS = Signal.values().length;

  private ControlBlock() {}

  static long size(int members) {
    return SIGNALS + (long) members * KINDS * Long.BYTES;
  }

  static long signals(int sender, Signal signal) {
    return SIGNALS + ((long) sender * KINDS + signal.ordinal()) * Long.BYTES;
  }
}
