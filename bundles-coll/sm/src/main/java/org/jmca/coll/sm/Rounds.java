package org.jmca.coll.sm;

import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.coll.Collective;
import org.jmca.spi.coll.Schedule;
import org.jspecify.annotations.Nullable;

/**
 * A collective as rounds on the {@link Board}: write, publish, wait, read. A failure is kept until
 * the last round, so that no other member is left waiting.
 */
abstract class Rounds implements Schedule.Task {
  final Board board;
  final Collective function;
  private boolean published;
  private @Nullable MpiError failure;

  Rounds(Board board, Collective function) {
    this.board = board;
    this.function = function;
  }

  /** Whether this member has data in its rounds. */
  abstract boolean writes();

  abstract void write();

  /** Whether all that this member reads in this round is there. */
  abstract boolean mayRead();

  abstract void read();

  /** Moves on to the next piece, whether or not this one failed. */
  abstract void advance();

  @Override
  public final boolean poll() {
    if (!published && !tryPublish()) {
      return false;
    }
    if (!mayRead()) {
      return false;
    }
    try {
      read();
    } catch (IllegalStateException | WrongThreadException closed) {
      lost(closed);
    }
    advance();
    board.nextRound();
    published = false;
    MpiError kept = failure;
    if (kept != null && !repeats()) {
      failure = null;
      throw kept;
    }
    return true;
  }

  @Override
  public final int awaitedRank() {
    return board.awaited();
  }

  final void spoil(ErrorClass errorClass, String detail) {
    if (failure == null) {
      failure = new MpiError(errorClass, "in " + function + ", " + detail);
    }
  }

  /** Spoils the call for a member whose label gave {@code theirs} bytes, and not {@code ours}. */
  final void disagree(int member, long theirs, long ours) {
    if (theirs < 0) {
      spoil(ErrorClass.OTHER, "rank " + member + " is in another collective, or has another root");
    } else {
      spoil(
          ErrorClass.TRUNCATE,
          "rank %d has %d bytes, but rank %d has %d bytes"
              .formatted(member, theirs, board.rank, ours));
    }
  }

  private boolean tryPublish() {
    if (writes()) {
      if (!board.mayWrite()) {
        return false;
      }
      try {
        write();
      } catch (IllegalStateException | WrongThreadException closed) {
        lost(closed);
      }
    }
    board.publish();
    published = true;
    return true;
  }

  private void lost(RuntimeException cause) {
    spoil(ErrorClass.BUFFER, "a buffer could not be reached: " + cause.getMessage());
  }
}
