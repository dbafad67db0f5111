package org.jmca.runtime.osc;

import static org.jmca.spi.Communicator.PROC_NULL;

import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jmca.runtime.osc.Epoch.Kind;
import org.jmca.runtime.osc.WindowWait.Need;
import org.jmca.spi.MpiError;
import org.jmca.spi.Request;
import org.jspecify.annotations.Nullable;

/** The synchronisation that a target takes no part in: locks and flushes. */
public final class PassiveTarget {
  private static final int NOBODY = -1;
  private static final int SYNC_WEIGHT = 64;

  private enum Hold {
    NONE,
    ASKED,
    /** The program has asserted that no lock conflicts, so none was taken. */
    UNCHECKED,
    SHARED,
    EXCLUSIVE
  }

  private final ModuleLink link;
  private final Epoch epoch;
  private final int[] everyone;
  private final Hold[] holds;
  private int locks;
  private volatile boolean forbidden;

  PassiveTarget(ModuleLink link, Epoch epoch) {
    this.link = link;
    this.epoch = epoch;
    this.everyone = IntStream.range(0, link.comm.size()).toArray();
    this.holds = new Hold[everyone.length];
    Arrays.fill(holds, Hold.NONE);
  }

  /** Follows the hint {@code no_locks}. */
  public void forbidLocks(boolean forbids) {
    forbidden = forbids;
  }

  /** Returns once it has the lock. */
  public void lock(boolean exclusive, int target, int assertion) {
    String call = "Win.lock";
    Epoch.checkAssertion(call, assertion, Window.NOCHECK);
    if (target == PROC_NULL) {
      return;
    }
    link.checkRank(target);
    requireAllowed(call);
    link.progress.lock();
    try {
      link.module();
      epoch.requireNoneBut(Kind.LOCK, call);
      if (holds[target] != Hold.NONE) {
        throw link.misuse(call, "finds rank " + target + " locked by this rank already");
      }
      epoch.enter(Kind.LOCK);
      locks++;
      holds[target] = Hold.UNCHECKED;
      if (assertion == 0) {
        acquire(call, target, exclusive);
      }
      epoch.admit(target, true);
    } finally {
      link.progress.unlock();
    }
  }

  /** Completes the accesses to the target, and gives its lock back even if one has failed. */
  public void unlock(int target) {
    String call = "Win.unlock";
    if (target == PROC_NULL) {
      return;
    }
    link.checkRank(target);
    if (epoch.kind() != Kind.LOCK || !epoch.admits(target)) {
      throw link.misuse(call, "has no lock of rank " + target + " before it");
    }
    MpiError refused = link.finish(call, link.module().flush(target, false), target);
    link.progress.lock();
    try {
      epoch.admit(target, false);
      release(target);
      if (--locks == 0) {
        epoch.enter(Kind.NONE);
      }
    } finally {
      link.progress.unlock();
    }
    end(refused, SYNC_WEIGHT);
  }

  /** Takes every member's lock, shared. It holds no lock while it waits for another. */
  public void lockAll(int assertion) {
    String call = "Win.lockAll";
    Epoch.checkAssertion(call, assertion, Window.NOCHECK);
    requireAllowed(call);
    link.locked(
        () -> {
          epoch.requireNoneBut(Kind.NONE, call);
          epoch.enter(Kind.LOCK_ALL);
          if (assertion == 0) {
            for (int busy = tryAll(call); busy != NOBODY; busy = tryAll(call)) {
              releaseAll();
              acquire(call, busy, false);
            }
          }
          epoch.enter(Kind.LOCK_ALL, true);
        });
  }

  public void unlockAll() {
    String call = "Win.unlockAll";
    if (epoch.kind() != Kind.LOCK_ALL) {
      throw link.misuse(call, "has no lockAll before it");
    }
    MpiError refused = link.flush(call, everyone, false);
    link.locked(
        () -> {
          releaseAll();
          epoch.enter(Kind.NONE, false);
        });
    end(refused, SYNC_WEIGHT);
  }

  public void flush(int target, boolean local) {
    String call = local ? "Win.flushLocal" : "Win.flush";
    if (target == PROC_NULL) {
      return;
    }
    link.checkRank(target);
    if (!isLocking() || !epoch.admits(target)) {
      throw link.misuse(call, "needs a lock of rank " + target);
    }
    end(link.finish(call, link.module().flush(target, local), target), 1);
  }

  public void flushAll(boolean local) {
    String call = local ? "Win.flushLocalAll" : "Win.flushAll";
    if (!isLocking()) {
      throw link.misuse(call, "needs a lock");
    }
    end(link.flush(call, everyone, local), 1);
  }

  /** Orders this thread's loads and stores with the accesses of others. */
  public void sync() {
    link.module();
    VarHandle.fullFence();
    link.breathe(SYNC_WEIGHT);
  }

  /** Under the lock: the indexes of the peers whose locks this rank holds, in that way. */
  public List<Integer> lockedPeers(boolean exclusive) {
    return Arrays.stream(everyone)
        .filter(target -> holds[target] == (exclusive ? Hold.EXCLUSIVE : Hold.SHARED))
        .mapToObj(link.comm.local()::peer)
        .toList();
  }

  /** Under the lock: the ranks that the program has locked one by one. */
  int[] lockedRanks() {
    return Arrays.stream(everyone).filter(epoch::admits).toArray();
  }

  /** Under the lock: whether it has asked for a lock that it has not got. */
  boolean isAsking() {
    return Arrays.asList(holds).contains(Hold.ASKED);
  }

  /** Under the lock. */
  void releaseAll() {
    for (int target : everyone) {
      if (holds[target] != Hold.ASKED) {
        release(target);
      }
    }
  }

  private void requireAllowed(String call) {
    if (forbidden) {
      throw link.misuse(call, "breaks the promise of its hint no_locks");
    }
  }

  private boolean isLocking() {
    return epoch.kind() == Kind.LOCK_ALL || epoch.kind() == Kind.LOCK;
  }

  private void end(@Nullable MpiError refused, int weight) {
    if (refused != null) {
      throw refused;
    }
    link.breathe(weight);
  }

  private void acquire(String call, int target, boolean exclusive) {
    holds[target] = Hold.ASKED;
    Need need = exclusive ? Need.UNLOCK : Need.EXCLUSIVE_UNLOCK;
    link.await(call, need, link.module().lock(target, exclusive, true), target);
    holds[target] = exclusive ? Hold.EXCLUSIVE : Hold.SHARED;
  }

  /** Takes the shared locks that are free, and returns a member whose lock was not. */
  private int tryAll(String call) {
    @Nullable Request[] requests = new Request[everyone.length];
    for (int target : everyone) {
      requests[target] =
          holds[target] == Hold.NONE ? link.module().lock(target, false, false) : null;
    }
    int busy = NOBODY;
    for (int target : everyone) {
      Request request = requests[target];
      if (request != null) {
        link.await(call, Need.SERVICE, request, target);
        holds[target] = request.isCancelled() ? Hold.NONE : Hold.SHARED;
        busy = request.isCancelled() ? target : busy;
      }
    }
    return busy;
  }

  private void release(int target) {
    Hold hold = holds[target];
    holds[target] = Hold.NONE;
    if (hold == Hold.SHARED || hold == Hold.EXCLUSIVE) {
      link.module().unlock(target, hold == Hold.EXCLUSIVE);
    }
  }
}
