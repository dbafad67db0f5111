package org.jmca.runtime.osc;

import static org.jmca.runtime.osc.Window.NOCHECK;
import static org.jmca.runtime.osc.Window.NOPRECEDE;
import static org.jmca.runtime.osc.Window.NOPUT;
import static org.jmca.runtime.osc.Window.NOSTORE;
import static org.jmca.runtime.osc.Window.NOSUCCEED;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.jmca.runtime.osc.Epoch.Kind;
import org.jmca.runtime.osc.WindowWait.Need;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.Members;
import org.jmca.spi.MpiError;
import org.jmca.spi.osc.Signal;
import org.jspecify.annotations.Nullable;

/** The synchronisation that a target takes part in: fence, and post-start-complete-wait. */
public final class ActiveTarget {
  private final ModuleLink link;
  private final Epoch epoch;
  private final int[] everyone;
  private final long[] postsDue;
  private final long[] completesDue;
  private final boolean[] started;
  private int[] targets = {};
  private int @Nullable [] origins;
  private long fences;

  ActiveTarget(ModuleLink link, Epoch epoch) {
    int size = link.comm.size();
    this.link = link;
    this.epoch = epoch;
    this.everyone = IntStream.range(0, size).toArray();
    this.postsDue = new long[size];
    this.completesDue = new long[size];
    this.started = new boolean[size];
  }

  /** Collective: completes every member's accesses. An access's error comes after that. */
  public void fence(int assertion) {
    String call = "Win.fence";
    Epoch.checkAssertion(call, assertion, NOSTORE | NOPUT | NOPRECEDE | NOSUCCEED);
    link.locked(() -> requireOnlyFences(call));
    MpiError refused = link.flush(call, everyone, false);
    link.locked(
        () -> {
          meet(call, Signal.FENCE, ++fences);
          epoch.enter((assertion & NOSUCCEED) == 0 ? Kind.FENCED : Kind.NONE, false);
        });
    if (refused != null) {
      throw refused;
    }
  }

  /** Exposes this member's memory to a group. */
  public void post(Members group, int assertion) {
    String call = "Win.post";
    Epoch.checkAssertion(call, assertion, NOCHECK | NOSTORE | NOPUT);
    int[] ranks = ranksOf(group);
    link.locked(
        () -> {
          requireUnexposed(call);
          origins = ranks;
          for (int origin : ranks) {
            completesDue[origin]++;
            link.module().signal(origin, Signal.POST);
          }
        });
  }

  /** Begins an epoch without waiting: the first access to a target waits for its post. */
  public void start(Members group, int assertion) {
    String call = "Win.start";
    Epoch.checkAssertion(call, assertion, NOCHECK);
    int[] ranks = ranksOf(group);
    link.locked(
        () -> {
          epoch.requireNoneBut(Kind.NONE, call);
          epoch.enter(Kind.START);
          targets = ranks;
          for (int target : ranks) {
            postsDue[target]++;
            started[target] = true;
          }
        });
  }

  /** Completes the accesses since the start, and tells their targets. */
  public void complete() {
    String call = "Win.complete";
    if (epoch.kind() != Kind.START) {
      throw link.misuse(call, "has no start before it");
    }
    MpiError refused = link.flush(call, targets, false);
    link.locked(
        () -> {
          for (int target : targets) {
            started[target] = false;
            epoch.admit(target, false);
            link.module().signal(target, Signal.COMPLETE);
          }
          epoch.enter(Kind.NONE);
        });
    if (refused != null) {
      throw refused;
    }
  }

  /** Ends the exposure if all its origins have completed, which it may wait for. */
  public boolean endExposure(boolean waits) {
    String call = waits ? "Win.waitFor" : "Win.test";
    link.progress.lock();
    try {
      int[] group = origins;
      if (group == null) {
        throw link.misuse(call, "has no post before it");
      }
      if (waits) {
        link.await(call, Need.ALL, () -> haveCompleted(group), () -> incomplete(group));
      } else if (!link.progress.test(() -> haveCompleted(group))) {
        link.requirePresent(() -> incomplete(group));
        return false;
      }
      origins = null;
      return true;
    } finally {
      link.progress.unlock();
    }
  }

  /** Under the lock: lets a first access into a fence's or a start's epoch, if there is one. */
  boolean admit(String call, int target) {
    if (epoch.kind() == Kind.FENCED) {
      epoch.enter(Kind.FENCE, true);
    } else if (started[target]) {
      link.await(
          call,
          Need.ALL,
          () -> link.module().signals(target, Signal.POST) >= postsDue[target],
          target);
      epoch.admit(target, true);
    }
    return epoch.admits(target);
  }

  /** Under the lock. */
  void requireOnlyFences(String call) {
    epoch.requireNoneBut(Kind.FENCE, call);
    requireUnexposed(call);
  }

  /** Collective: returns when no member needs this one's module any more. */
  @Nullable MpiError part(String call) {
    MpiError refused = link.flush(call, everyone, false);
    link.locked(
        () -> {
          meet(call, Signal.FREE, 1);
          link.module().allAreFreeing();
        });
    MpiError late = link.flush(call, everyone, true);
    return refused == null ? late : refused;
  }

  /** Completes this member's accesses, in whatever epoch, and returns the first error. */
  @Nullable MpiError flushAll(String call) {
    return link.flush(call, everyone, false);
  }

  boolean isExposed() {
    return origins != null;
  }

  /** A dissemination barrier. Each round has another sender, so one count per sender is enough. */
  private void meet(String call, Signal signal, long nth) {
    int size = everyone.length;
    int self = link.comm.rank();
    for (int distance = 1; distance < size; distance *= 2) {
      int source = Math.floorMod(self - distance, size);
      link.module().signal((self + distance) % size, signal);
      link.await(call, Need.ALL, () -> link.module().signals(source, signal) >= nth, source);
    }
  }

  private void requireUnexposed(String call) {
    if (isExposed()) {
      throw link.misuse(call, "follows a post with no waitFor");
    }
  }

  private boolean haveCompleted(int[] group) {
    for (int origin : group) {
      if (!hasCompleted(origin)) {
        return false;
      }
    }
    return true;
  }

  private int[] incomplete(int[] group) {
    return Arrays.stream(group).filter(origin -> !hasCompleted(origin)).toArray();
  }

  private boolean hasCompleted(int origin) {
    return link.module().signals(origin, Signal.COMPLETE) >= completesDue[origin];
  }

  private int[] ranksOf(Members group) {
    int[] ranks = new int[group.size()];
    for (int i = 0; i < ranks.length; i++) {
      ranks[i] = link.comm.local().rankOf(group.peer(i));
      if (ranks[i] < 0) {
        throw new MpiError(
            ErrorClass.GROUP, "rank %d of the group is no member of %s".formatted(i, link));
      }
    }
    return ranks;
  }
}
