package org.jmca.runtime.progress;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.jmca.spi.Progress;
import org.jmca.spi.Request;

/**
 * The waiting threads that leave the polling to another. One sleeping thread, the <i>leader</i>,
 * watches the doorbell and its timer for all. A follower sleeps until what it waits for has
 * happened, or until the last leader has left. The rank's lock guards all of it.
 */
final class Followers {
  private final Set<Wait> following = new LinkedHashSet<>();
  private final Set<Wait> platformFollowing = new LinkedHashSet<>();
  private final Set<Wait> probing = new LinkedHashSet<>();
  private int leaders;
  private int platformLeaders;

  /** Makes the wait a follower, or else a leader, and returns whether it follows. */
  boolean follow(Wait wait) {
    // Only a platform thread can sleep on the doorbell, so it does not settle for less.
    boolean virtual = wait.thread().isVirtual();
    if (!wait.leads && (virtual ? leaders : platformLeaders) > 0 && askToBeWoken(wait)) {
      following.add(wait);
      if (!virtual) {
        platformFollowing.add(wait);
      }
      wait.follows = true;
      return true;
    }
    stopFollowing(wait);
    if (!wait.leads) {
      wait.leads = true;
      leaders++;
      platformLeaders += virtual ? 0 : 1;
    }
    return false;
  }

  void sleep(Wait wait, RankLock lock) {
    lock.unlock();
    try {
      LockSupport.park(wait);
    } finally {
      lock.lock();
    }
  }

  /** After any event, which may be the arrival of a message. */
  void wakeProbes() {
    if (!probing.isEmpty()) {
      probing.forEach(wait -> LockSupport.unpark(wait.thread()));
    }
  }

  void wakeAll() {
    following.forEach(wait -> LockSupport.unpark(wait.thread()));
  }

  /** Ends a wait. If the rank has failed, each thread that leaves thus wakes the next. */
  void leave(Wait wait) {
    stopFollowing(wait);
    if (wait.leads) {
      wait.leads = false;
      leaders--;
      platformLeaders -= wait.thread().isVirtual() ? 0 : 1;
    }
    if (platformLeaders == 0 && !platformFollowing.isEmpty()) {
      LockSupport.unpark(platformFollowing.iterator().next().thread());
    } else if (leaders == 0 && !following.isEmpty()) {
      LockSupport.unpark(following.iterator().next().thread());
    }
  }

  private boolean askToBeWoken(Wait wait) {
    Progress.Condition condition = wait.condition();
    if (condition instanceof ArrivalCondition) {
      probing.add(wait);
      return true;
    }
    stopBeingWoken(wait);
    List<Request> awaited = awaitedBy(condition);
    boolean asked = !awaited.isEmpty();
    for (Request request : awaited) {
      asked &= request.wakeOnCompletion(wait.thread());
    }
    wait.asked = awaited;
    return asked;
  }

  private void stopFollowing(Wait wait) {
    if (wait.follows) {
      wait.follows = false;
      following.remove(wait);
      platformFollowing.remove(wait);
      probing.remove(wait);
    }
    stopBeingWoken(wait);
  }

  private static void stopBeingWoken(Wait wait) {
    for (int i = 0; i < wait.asked.size(); i++) {
      wait.asked.get(i).stopWaking(wait.thread());
    }
    wait.asked = List.of();
  }

  /** The requests of which one must complete first; none if the condition is of another kind. */
  private static List<Request> awaitedBy(Progress.Condition condition) {
    if (condition instanceof RequestsCondition some) {
      return (some.needsAll() ? some.unfinished().limit(1) : some.unfinished()).toList();
    }
    return condition instanceof Request request ? List.of(request) : List.of();
  }
}
