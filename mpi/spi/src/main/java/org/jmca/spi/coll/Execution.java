package org.jmca.spi.coll;

import org.jmca.base.Counter;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.Progress;
import org.jmca.spi.RankView;
import org.jmca.spi.datatype.TypeMap;
import org.jmca.spi.op.Predefined;
import org.jmca.spi.op.Reduction;
import org.jmca.spi.pml.ActivePml;
import org.jmca.spi.pml.Transfer;
import org.jspecify.annotations.Nullable;

/**
 * Runs one schedule after another, for the runtime. All methods but {@link #runUserCode} are called
 * under the rank's lock, and none waits.
 */
public final class Execution implements Progress.Condition {
  /** Why {@link #advance} returned. */
  public enum State {
    /** It is worth advancing again once this condition is met. */
    WAITING,
    /** The next step is a user's operation: {@link Execution#runUserCode} comes next. */
    USER_CODE,
    /** Nothing is left but {@link Execution#finish}. */
    DONE
  }

  static final Runnable NOBODY = () -> {};

  private final Schedule schedule = new Schedule();
  private final Outcome outcome = schedule.outcome;
  private final ActivePml pml;
  private final Transfers transfers;
  private final StrayMessages strays;
  private final FaultView faults;
  private Reduction op = Predefined.NO_OP;
  private int tag;
  private int next;
  private boolean withdrawn;
  private boolean stopped;
  // From the user's operation, which runs outside the lock that guards the outcome.
  private @Nullable MpiError thrown;
  // The call's input, unless a step may write there.
  private @Nullable Object pristine;
  private @Nullable Call staged;

  /** The counter counts the messages that it sends to other hosts. */
  public Execution(RankView rank, ActivePml pml, FaultView faults, Counter betweenHosts) {
    this.faults = faults;
    this.pml = pml;
    this.strays = new StrayMessages(pml, outcome);
    this.transfers = new Transfers(rank, pml, betweenHosts, outcome);
  }

  /** Plans a call, which it needs no longer. If that fails, {@link #finish} will say so. */
  public void plan(Planner planner, Call call, int newTag) {
    outcome.begin(call.collective(), call.comm(), CallSignature.of(call, newTag));
    Object input = call.input().base();
    pristine = input == call.output().base() || input == Blocks.NOTHING ? null : input;
    op = call.op();
    tag = newTag;
    schedule.call = call;
    try {
      if (faults.any() && meetsFault(-1)) {
        return;
      } else if (Overlap.needsStaging(call)) {
        planStaged(planner, call);
      } else {
        planner.plan(call, schedule);
      }
    } catch (RuntimeException | LinkageError failure) {
      outcome.abandon(error(ErrorClass.INTERN, "planning", failure), true);
    }
    withdrawIfAbandoned();
  }

  private void planStaged(Planner planner, Call call) {
    Call other = (staged == null || staged.comm() != call.comm()) ? new Call(call.comm()) : staged;
    staged = other;
    try {
      schedule.call = Overlap.stage(call, other, schedule);
      planner.plan(other, schedule);
    } finally {
      other.clear();
    }
  }

  /** Runs steps until one has to wait. */
  public State advance() {
    strays.noteProgress();
    if (thrown != null) {
      outcome.fail(thrown);
      thrown = null;
    }
    withdrawIfAbandoned();
    for (; next < schedule.length; next++) {
      Step step = schedule.steps[next];
      if (step.kind == Step.AWAIT || step.kind == Step.TASK) {
        if (!(step.kind == Step.AWAIT ? settle() : poll(step) && step.task == null)) {
          return State.WAITING;
        }
      } else if (step.kind == Step.REDUCE && op.isUserCode() && outcome.error() == null) {
        return State.USER_CODE;
      } else {
        perform(step);
        withdrawIfInterrupted();
      }
    }
    return settle() ? State.DONE : State.WAITING;
  }

  /** Whether what {@link #advance} stopped for has happened. */
  @Override
  public boolean isMet() {
    if (isAtTask() ? poll(schedule.steps[next]) : transfers.pending() == null) {
      return true;
    }
    if (faults.any() && isAtTask() && meetsFault(awaitedPeer())) {
      return true;
    }
    strays.noteWaiting(tag);
    return outcome.isInterrupted() ? !stopped : outcome.isAbandoned() && !withdrawn;
  }

  /** Gives the call up, and tells the other members. It cannot be used again. */
  public void abandon(MpiError cause) {
    outcome.abandon(cause, true);
    withdrawIfAbandoned();
  }

  /** For a call that nobody asks often: abandons it if another call's message has its tag. */
  public void searchForStrays() {
    strays.search(tag);
  }

  /** Outside the lock, while nobody else advances: applies the user's operation. */
  public void runUserCode() {
    try {
      reduce(schedule.steps[next]);
    } catch (Throwable failure) {
      // Whatever a user's code throws, the peers still need this rank's messages.
      thrown = error(ErrorClass.OP, "the operation", failure);
    }
    next++;
  }

  /** Until {@link #finish}: runs the listener whenever one of its transfers completes. */
  public void listen(Runnable listener) {
    transfers.onCompletion = listener;
  }

  /** Whether it waits for a module's own task, of whose progress only a poll can tell. */
  public boolean isAtTask() {
    return next < schedule.length && schedule.steps[next].kind == Step.TASK;
  }

  /** The transfer that it waits for, if that is what it does. */
  public @Nullable Transfer awaited() {
    return transfers.pending();
  }

  /** The call as it was planned. Only a blocking one is still intact. */
  public Call call() {
    return schedule.call;
  }

  /** The index of the peer that a module's own task waits for, or -1 if no task does. */
  public int awaitedPeer() {
    Schedule.Task task = next < schedule.length ? schedule.steps[next].task : null;
    int rank = task == null ? -1 : task.awaitedRank();
    return rank < 0 ? -1 : schedule.steps[next].comm.local().peer(rank);
  }

  /** The scratch memory that the planned call uses. */
  public long scratchBytes() {
    return schedule.scratchBytes();
  }

  /** Whether the ranks are out of step in this call, so that its tag cannot serve again. */
  public boolean isAbandoned() {
    return outcome.isAbandoned();
  }

  /** Whether a lost rank or a revoked communicator has ended this call. */
  public boolean isInterrupted() {
    return outcome.isInterrupted();
  }

  /** Makes it ready for another call, and returns what went wrong with this one. */
  public @Nullable MpiError finish() {
    MpiError failure = outcome.error();
    transfers.onCompletion = NOBODY;
    withdrawn = false;
    stopped = false;
    pristine = null;
    op = Predefined.NO_OP;
    next = 0;
    schedule.clear();
    return failure;
  }

  private boolean settle() {
    withdrawIfAbandoned();
    if (transfers.pending() != null) {
      return false;
    }
    MpiError failure = transfers.collect();
    if (failure != null) {
      outcome.fail(
          new MpiError(failure.errorClass(), "in " + outcome.function() + ", " + failure.detail()));
    }
    return true;
  }

  /** A transfer fails by itself, but nothing else would tell a task. */
  private boolean meetsFault(int awaitedPeer) {
    MpiError fault = faults.ofCollective(outcome.comm(), awaitedPeer);
    if (fault != null) {
      outcome.fail(fault);
    }
    return fault != null;
  }

  /** It leaves no notice: no member may hear of a fault before it knows the cause. */
  private void withdrawIfInterrupted() {
    if (outcome.isInterrupted() && !stopped) {
      stopped = true;
      withdrawn = true;
      transfers.cancel();
      schedule.dropSteps(next);
    }
  }

  private void withdrawIfAbandoned() {
    withdrawIfInterrupted();
    if (outcome.isAbandoned() && !withdrawn) {
      withdrawn = true;
      transfers.cancel();
      Withdrawal.fromSteps(pml, schedule, tag);
      schedule.dropSteps(next);
    }
  }

  /** Returns whether the task has finished a stage. After its last, the step has no task. */
  private boolean poll(Step step) {
    Schedule.Task task = step.task;
    try {
      if (task != null && task.poll()) {
        step.task = task.repeats() ? task : null;
        withdrawIfAbandoned();
        return true;
      }
    } catch (RuntimeException | LinkageError failure) {
      outcome.abandon(error(ErrorClass.INTERN, "a module", failure), false);
      step.task = null;
      withdrawIfAbandoned();
    }
    return step.task == null;
  }

  private void perform(Step step) {
    try {
      switch (step.kind) {
        case Step.SEND -> transfers.send(step, tag, isIntact(step));
        case Step.RECEIVE -> transfers.receive(step, tag);
        case Step.COPY -> copy(step);
        default -> reduce(step);
      }
    } catch (RuntimeException failure) {
      outcome.fail(error(ErrorClass.BUFFER, "access to a buffer", failure));
    }
  }

  /** After a failure, only what no step has written is still worth sending. */
  private boolean isIntact(Step send) {
    return outcome.error() == null || send.signature != 0 || send.from.base == pristine;
  }

  private void copy(Step step) {
    Data from = step.from;
    Data to = step.to;
    long bytes = Math.min(from.bytes(), to.bytes());
    if (bytes > 0) {
      TypeMap.copy(from.base, from.offset, from.type, to.base, to.offset, to.type, bytes);
    }
    if (bytes < from.bytes()) {
      throw new MpiError(
          ErrorClass.TRUNCATE,
          "in %s on %s, rank %d has a block of %d bytes for itself, but room for %d bytes"
              .formatted(outcome.function(), step.comm, step.comm.rank(), from.bytes(), bytes));
    }
  }

  private void reduce(Step step) {
    if (outcome.error() == null) {
      Data to = step.to;
      op.apply(step.from.base, step.from.offset, to.base, to.offset, to.count, to.type);
    }
  }

  private MpiError error(ErrorClass errorClass, String what, Throwable failure) {
    return failure instanceof MpiError known
        ? known
        : new MpiError(
            errorClass, what + " failed in " + outcome.function() + ": " + failure, failure);
  }
}
