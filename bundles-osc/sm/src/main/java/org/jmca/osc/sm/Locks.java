package org.jmca.osc.sm;

import static org.jmca.osc.sm.Layout.LONG;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jmca.spi.Progress;
import org.jmca.spi.Request;
import org.jmca.spi.osc.OscModule;

/** Takes the members' locks with no help from them. Used under the rank's lock. */
final class Locks implements Progress.Source {
  private static final long EXCLUSIVE = -1;

  private static final class Claim extends Request {
    final int target;
    final boolean exclusive;
    long since;
    boolean letsOthersFirst;

    Claim(int target, boolean exclusive) {
      this.target = target;
      this.exclusive = exclusive;
    }
  }

  private final MemorySegment file;
  private final Layout layout;
  private final Progress progress;
  private final MemberDoorbells bells;
  private final List<Claim> waiting = new ArrayList<>();
  private final Request granted = new Request() {};

  Locks(MemorySegment file, Layout layout, Progress progress, MemberDoorbells bells) {
    this.file = file;
    this.layout = layout;
    this.progress = progress;
    this.bells = bells;
    granted.complete();
  }

  Request lock(int target, boolean exclusive, boolean patient) {
    boolean othersWait = patient && read(layout.waiters(target)) != 0;
    if (!othersWait && take(target, exclusive)) {
      return granted;
    }
    Claim claim = new Claim(target, exclusive);
    if (!patient) {
      claim.completeCancelled();
      return claim;
    }
    claim.since = System.nanoTime();
    claim.letsOthersFirst = othersWait;
    count(claim, 1);
    if (waiting.isEmpty()) {
      progress.activate(this);
    }
    waiting.add(claim);
    return claim;
  }

  void unlock(int target, boolean exclusive) {
    add(layout.lock(target), exclusive ? -EXCLUSIVE : -1);
    if (read(layout.waiters(target)) != 0) {
      bells.ringAll();
    }
  }

  @Override
  public int poll() {
    int taken = 0;
    for (int i = waiting.size() - 1; i >= 0; i--) {
      Claim claim = waiting.get(i);
      if (!standsBack(claim) && take(claim.target, claim.exclusive)) {
        count(claim, -1);
        waiting.remove(i).complete();
        taken++;
      }
    }
    if (waiting.isEmpty()) {
      progress.deactivate(this);
    }
    return taken;
  }

  /** One fruitless poll gives up a shared core, so that a loop of locks cannot starve a waiter. */
  private boolean standsBack(Claim claim) {
    if (claim.letsOthersFirst) {
      claim.letsOthersFirst = false;
      return true;
    }
    return !claim.exclusive
        && read(layout.writers(claim.target)) != 0
        && System.nanoTime() - claim.since < OscModule.COURTESY_NANOS;
  }

  private boolean take(int target, boolean exclusive) {
    long at = layout.lock(target);
    for (long held = read(at); exclusive ? held == 0 : held != EXCLUSIVE; held = read(at)) {
      if ((boolean) LONG.compareAndSet(file, at, held, exclusive ? EXCLUSIVE : held + 1)) {
        return true;
      }
    }
    return false;
  }

  private void count(Claim claim, long change) {
    add(layout.waiters(claim.target), change);
    if (claim.exclusive) {
      add(layout.writers(claim.target), change);
    }
  }

  private long read(long at) {
    return (long) LONG.getVolatile(file, at);
  }

  private void add(long at, long change) {
    long _ = (long) LONG.getAndAdd(file, at, change);
  }
}
