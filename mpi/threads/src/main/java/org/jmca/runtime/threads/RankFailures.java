package org.jmca.runtime.threads;

import java.util.List;
import org.jmca.runtime.ending.UncaughtExceptions;
import org.jmca.support.thread.HeapHeadroom;
import org.jmca.support.thread.LibraryGroup;
import org.jspecify.annotations.Nullable;

/** Decides which rank of a job an uncaught exception fails, if any. */
final class RankFailures implements UncaughtExceptions.Policy {
  // Virtual threads are in no rank's group, but they inherit this.
  @SuppressWarnings("ThreadLocalUsage") // Each job has its own.
  private final InheritableThreadLocal<@Nullable ThreadRank> inherited =
      new InheritableThreadLocal<>();

  private final List<RankThread> threads;
  private final Rendezvous rendezvous;
  private final boolean ownsJvm;

  RankFailures(List<RankThread> threads, Rendezvous rendezvous, boolean ownsJvm) {
    this.threads = threads;
    this.rendezvous = rendezvous;
    this.ownsJvm = ownsJvm;
  }

  /** Makes the calling thread that rank's, with all that it starts. */
  void enter(ThreadRank rank) {
    inherited.set(rank);
  }

  @Override
  public boolean isFatal(Thread thread, Throwable cause) {
    boolean isError = UncaughtExceptions.isError(cause);
    // The heap is every rank's, and looking for the thread's own would need some of it.
    ThreadRank rank = ownsJvm && HeapHeadroom.ranOut(cause) ? null : rankOf(thread);
    if (rank == null) {
      return isError && ownsJvm && !allHaveFinalized();
    }
    return LibraryGroup.isLibrarys(thread)
        || (!rank.hasFinalized() && (isError || rank.wasCalledBy(thread)));
  }

  private boolean allHaveFinalized() {
    for (int i = 0; i < threads.size(); i++) {
      if (!threads.get(i).rank().hasFinalized()) {
        return false;
      }
    }
    return true;
  }

  @Override
  public void endJob(Thread thread, Throwable cause) {
    try {
      ThreadRank rank = rankOf(thread);
      if (rank != null) {
        rank.failed(cause);
      } else {
        String reason = "the thread \"" + thread.getName() + "\" threw " + cause;
        rendezvous.fail(new Failure(Failure.NO_RANK, 1, reason, cause));
      }
    } catch (OutOfMemoryError _) {
      rendezvous.failForLackOfMemory();
    }
  }

  /** On the thread itself. */
  private @Nullable ThreadRank rankOf(Thread thread) {
    ThreadRank byGroup = null;
    for (int i = 0; i < threads.size(); i++) {
      RankThread each = threads.get(i);
      if (each.rank().wasCalledBy(thread)) {
        return each.rank();
      } else if (each.owns(thread)) {
        byGroup = each.rank();
      }
    }
    return byGroup != null ? byGroup : inherited.get();
  }
}
