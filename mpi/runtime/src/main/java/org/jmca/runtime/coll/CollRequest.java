package org.jmca.runtime.coll;

import java.util.Objects;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.Progress;
import org.jmca.spi.Request;
import org.jmca.spi.coll.Call;
import org.jmca.spi.coll.Collective;
import org.jmca.spi.coll.Execution;
import org.jmca.spi.coll.Schedule;
import org.jmca.spi.pml.Transfer;
import org.jspecify.annotations.Nullable;

/** A non-blocking collective. It cannot be cancelled. */
public sealed class CollRequest extends Request implements Runnable permits PersistentCollective {
  final Collectives owner;
  final Call call;

  /** Its place among the communicator's collectives. */
  final long number;

  // For the engine: its index among the active requests, and whether a poll will look at it.
  int place = -1;
  boolean isDue;

  // Kept apart, because the call is reused once this has been planned.
  private final Collective collective;
  private final int root;
  private @Nullable Table table;
  private @Nullable Execution execution;
  private boolean abandoned;

  CollRequest(Collectives owner, Call call, long number) {
    this.owner = owner;
    this.call = call;
    this.number = number;
    this.collective = call.collective();
    this.root = call.root();
  }

  public final Collective collective() {
    return collective;
  }

  /** Under the lock: the transfer that it waits for, if that is what it does. */
  public final @Nullable Transfer awaited() {
    return execution == null ? null : execution.awaited();
  }

  /** Whether its next run comes before a switch at that position. */
  boolean precedes(Position position) {
    return number < position.count();
  }

  int tag() {
    return Tags.ofCall(number);
  }

  /** Called once a run has been planned. */
  void planned() {
    call.clear();
  }

  final void begin(Table chosen) {
    table = chosen;
    chosen.running++;
    execution = owner.engine.plan(abandoned ? this::refuse : chosen, call, tag());
    execution.listen(this);
    planned();
    owner.engine.drive(this);
  }

  /**
   * All starts of a persistent request have one tag, whose messages can no longer be told apart.
   */
  private void refuse(Call refused, Schedule schedule) {
    throw new MpiError(
        ErrorClass.REQUEST,
        "the ranks fell out of step in an earlier start of this "
            + refused
            + "; make a new request");
  }

  /** One of its transfers has completed. */
  @Override
  public final void run() {
    if (place >= 0) {
      owner.engine.visit(this);
    }
  }

  final boolean isAtTask() {
    return Objects.requireNonNull(execution).isAtTask();
  }

  final void searchForStrays() {
    Objects.requireNonNull(execution).searchForStrays();
  }

  final boolean canAdvance() {
    return Objects.requireNonNull(execution).isMet();
  }

  /** Returns whether it needs polling. */
  final boolean advance() {
    Execution running = Objects.requireNonNull(execution);
    Execution.State state = running.advance();
    if (state == Execution.State.USER_CODE) {
      owner.progress.defer(() -> applyOperation(running));
    } else if (state == Execution.State.DONE) {
      abandoned |= running.isAbandoned();
      MpiError failure = owner.engine.recycle(running);
      Table used = Objects.requireNonNull(table);
      execution = null;
      table = null;
      owner.tables.ended(used);
      if (failure != null) {
        spoil(failure);
      }
      complete();
    }
    return state == Execution.State.WAITING;
  }

  private void applyOperation(Execution running) {
    running.runUserCode();
    Progress progress = owner.progress;
    progress.lock();
    try {
      owner.engine.drive(this);
    } finally {
      progress.unlock();
    }
    progress.wake();
  }

  @Override
  public final String toString() {
    return collective + (collective.hasRoot() ? " with root " + root : "") + " on " + owner.comm();
  }
}
