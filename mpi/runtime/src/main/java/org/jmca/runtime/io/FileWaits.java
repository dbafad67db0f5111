package org.jmca.runtime.io;

import java.util.function.Supplier;
import org.jmca.runtime.coll.CollCall;
import org.jmca.runtime.progress.Cancellation;
import org.jmca.runtime.progress.ProgressEngine;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jspecify.annotations.Nullable;

/**
 * The waits of one member of a file for the others. They fail once a member has left without
 * closing it, but a meeting that it had come through still ends here too.
 */
final class FileWaits {
  /** From a member that has left, with the number of meetings that it had completed. */
  record Departure(long file, int member, long meetings) {}

  private final Cancellation cancellation;
  private final String name;

  // Under this monitor.
  private long meetings;
  private @Nullable Departure departure;

  FileWaits(ProgressEngine progress, String name) {
    this.cancellation = Cancellation.withinCall(progress);
    this.name = name;
  }

  <T> T guard(Supplier<T> wait) {
    return cancellation.guard(wait);
  }

  /** Runs a collective of all members. */
  void meet(CollCall call) {
    var _ =
        guard(
            () -> {
              call.run();
              return call;
            });
    synchronized (this) {
      meetings++;
    }
    cancelIfDue();
  }

  /** Ends this member's own waits, and returns how many meetings it has completed. */
  long leave() {
    cancellation.cancel(new MpiError(ErrorClass.IO, name + " has been released"));
    synchronized (this) {
      return meetings;
    }
  }

  void memberLeft(Departure left) {
    synchronized (this) {
      departure = departure == null || left.meetings < departure.meetings ? left : departure;
    }
    cancelIfDue();
  }

  synchronized boolean hasLostMember() {
    return departure != null;
  }

  private void cancelIfDue() {
    Departure due;
    synchronized (this) {
      due = departure != null && meetings >= departure.meetings ? departure : null;
    }
    if (due != null) {
      cancellation.cancel(
          new MpiError(
              ErrorClass.IO,
              "rank " + due.member + " of " + name + " has left it without closing it"));
    }
  }
}
