package org.jmca.coll.sm;

import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.coll.Outcome;
import org.jmca.spi.coll.Schedule;

/**
 * A collective as rounds on the {@link SharedLanes}: write, publish, wait, read.
 *
 * <p>Members stay in step whatever fails. A call goes beyond its first round only if all of them
 * have signed that alike, and then takes all its rounds, with the news of a failure for data.
 */
abstract class Rounds implements Schedule.Task {
  final SharedLanes shared;

  @SuppressWarnings("NullAway.Init") // set by begin
  private Outcome outcome;

  private boolean isFirst;
  private boolean isLong;
  private boolean isCutShort;

  Rounds(SharedLanes shared) {
    this.shared = shared;
  }

  /** Whether this member has data in its rounds. */
  abstract boolean writes();

  abstract void write();

  /** Whether all that this member reads in this round is there. */
  abstract boolean mayRead();

  /** Reads only what it has found {@linkplain #isSound sound}. */
  abstract void read();

  /** Moves on to the next piece, whether or not this one failed. */
  void advance() {}

  boolean hasPiecesLeft() {
    return false;
  }

  /** Appends the call, which is long if it has more than one round. */
  final void begin(Schedule schedule, boolean hasMoreRounds) {
    outcome = schedule.outcome();
    isFirst = true;
    isLong = hasMoreRounds;
    isCutShort = false;
    schedule.run(this);
  }

  @Override
  public final boolean poll() {
    if (!shared.isPublished() && !tryPublish()) {
      return false;
    }
    if (!isCutShort) {
      boolean votes = isFirst && isLong;
      if (!(votes ? shared.haveAllArrived() : mayRead())) {
        return false;
      }
      isCutShort = votes && !allAreSound();
      if (outcome.error() == null) {
        tryRead();
      }
    }
    advance();
    shared.nextRound();
    isFirst = false;
    return true;
  }

  @Override
  public final boolean repeats() {
    return !isCutShort && hasPiecesLeft();
  }

  @Override
  public final int awaitedRank() {
    return shared.awaited();
  }

  @Override
  public final boolean passesOnFailure() {
    return true;
  }

  /** Whether a member's round holds this call's data. If not, the call has now failed. */
  final boolean isSound(int member) {
    return outcome.accepts(member, shared.signature(member));
  }

  final boolean allAreSound() {
    return shared.allAreSound(outcome);
  }

  final void fail(ErrorClass errorClass, String detail) {
    outcome.fail(new MpiError(errorClass, "in " + outcome.function() + ", " + detail));
  }

  private boolean tryPublish() {
    boolean writes = writes();
    if (writes || (isFirst && isLong)) {
      if (!shared.mayWrite()) {
        return false;
      }
      if (writes && outcome.error() == null) {
        tryWrite();
      }
      shared.sign(outcome.signature());
    }
    isCutShort = isFirst && outcome.error() != null;
    shared.publish();
    return true;
  }

  private void tryWrite() {
    try {
      write();
    } catch (IllegalStateException | WrongThreadException closed) {
      lost(closed);
    }
  }

  private void tryRead() {
    try {
      read();
    } catch (IllegalStateException | WrongThreadException closed) {
      lost(closed);
    }
  }

  private void lost(RuntimeException cause) {
    fail(ErrorClass.BUFFER, "a buffer could not be reached: " + cause.getMessage());
  }
}
