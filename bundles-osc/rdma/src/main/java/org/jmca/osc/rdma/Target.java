package org.jmca.osc.rdma;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.function.LongConsumer;
import org.jmca.spi.Request;
import org.jmca.spi.btl.RemoteMemory;
import org.jmca.spi.btl.RemoteMemory.Listener;
import org.jmca.spi.datatype.Primitive;
import org.jmca.spi.op.Predefined;
import org.jspecify.annotations.Nullable;

/**
 * One member's memory, and the steps that wait for the transport to take them. Used under the lock.
 */
final class Target {
  /** Hands its work to the transport, and returns whether all of it has been taken. */
  @FunctionalInterface
  interface Step {
    boolean begin();
  }

  final int rank;
  final Agenda agenda;
  final Accesses accesses = new Accesses();

  /** Where its part lies within a word. Only aligned values can be updated by the transport. */
  final int misalignment;

  @Nullable Request lastLock;

  private final RemoteMemory control;
  private final @Nullable RemoteMemory part;
  private final ArrayDeque<Step> waiting = new ArrayDeque<>();
  private final ArrayDeque<Runnable> accumulates = new ArrayDeque<>();
  private boolean isDraining;
  private boolean isDetached;

  /** An empty part has no memory. */
  Target(
      int rank,
      Agenda agenda,
      RemoteMemory control,
      @Nullable RemoteMemory part,
      int misalignment) {
    this.rank = rank;
    this.agenda = agenda;
    this.control = control;
    this.part = part;
    this.misalignment = misalignment;
  }

  RemoteMemory part() {
    return requireNonNull(part);
  }

  boolean mayHoldGateOrLock() {
    return !isDetached && (!accumulates.isEmpty() || (lastLock != null && !lastLock.isMet()));
  }

  void submit(Step step) {
    if (isDetached) {
      return;
    }
    waiting.add(step);
    try {
      int _ = drain();
    } finally {
      if (!isDrained()) {
        agenda.attend(this);
      }
    }
  }

  /** Returns how many steps have wholly begun. */
  int drain() {
    if (isDraining) {
      return 0; // A step that has failed at once may submit the next.
    }
    isDraining = true;
    try {
      int begun = 0;
      for (; !waiting.isEmpty() && waiting.getFirst().begin(); begun++) {
        waiting.removeFirst();
      }
      return begun;
    } finally {
      isDraining = false;
    }
  }

  boolean isDrained() {
    return waiting.isEmpty();
  }

  /**
   * Operations overtake each other, so an accumulate begins when the one before it has {@linkplain
   * #endTurn ended}.
   */
  void inTurn(Runnable accumulate) {
    accumulates.add(accumulate);
    if (accumulates.size() == 1) {
      accumulate.run();
    }
  }

  void endTurn() {
    accumulates.removeFirst();
    if (!accumulates.isEmpty()) {
      accumulates.getFirst().run();
    }
  }

  /**
   * Adds to a word of the control block. {@code then} gets its former value, unless that has
   * failed.
   */
  void add(long at, long change, Listener onFailure, LongConsumer then) {
    long[] former = new long[1];
    Listener listener = wordListener(former, onFailure, then);
    submit(
        () ->
            control.fetchAndOp(
                at,
                Predefined.SUM,
                Primitive.LONG,
                word(change),
                MemorySegment.ofArray(former),
                listener));
  }

  /** The same, for a word that has the expected value. */
  void replace(long at, long expected, long value, Listener onFailure, LongConsumer then) {
    long[] former = new long[1];
    Listener listener = wordListener(former, onFailure, then);
    submit(
        () ->
            control.compareAndSwap(
                at,
                Primitive.LONG,
                word(expected),
                word(value),
                MemorySegment.ofArray(former),
                listener));
  }

  /** Adds to a word of the control block, as an access that the next flush completes. */
  void addAsAccess(long at, long change) {
    Listener access = accesses.begin();
    add(at, change, access, _ -> access.completed(null));
  }

  /** Whatever is under way, or comes later, never completes. */
  void detach() {
    isDetached = true;
    waiting.clear();
    control.detach();
    if (part != null) {
      part.detach();
    }
  }

  private static Listener wordListener(long[] former, Listener onFailure, LongConsumer then) {
    return error -> {
      if (error == null) {
        then.accept(former[0]);
      } else {
        onFailure.completed(error);
      }
    };
  }

  private static MemorySegment word(long value) {
    return MemorySegment.ofArray(new long[] {value});
  }
}
