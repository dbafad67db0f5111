package org.jmca.osc.pt2pt;

import java.util.ArrayDeque;
import java.util.Iterator;
import org.jmca.spi.Progress;
import org.jmca.spi.osc.OscModule;

/** The lock on this member's memory, and those who wait for it. Used under the rank's lock. */
final class LockTable implements Progress.Source {
  private record Claim(Outbox origin, boolean exclusive, long since) {}

  private final Progress progress;
  private final ArrayDeque<Claim> waiting = new ArrayDeque<>();
  private int holders;
  private boolean heldExclusively;
  private boolean polled;

  LockTable(Progress progress) {
    this.progress = progress;
  }

  void request(Outbox origin, boolean exclusive, boolean patient) {
    if (patient) {
      waiting.add(new Claim(origin, exclusive, System.nanoTime()));
      poll();
    } else if (admits(exclusive)) {
      grant(origin, exclusive);
    } else {
      origin.send(Wire.VERDICT, 0, Wire.NO);
    }
  }

  void release() {
    holders--;
    heldExclusively = false;
    poll();
  }

  /** Grants in order of arrival. It is polled while a sharer stands back for a writer. */
  @Override
  public int poll() {
    int granted = 0;
    boolean writerWaits = false;
    boolean sharerStandsBack = false;
    for (Iterator<Claim> claims = waiting.iterator(); claims.hasNext() && !heldExclusively; ) {
      Claim claim = claims.next();
      if (!admits(claim.exclusive)) {
        writerWaits = true;
      } else if (writerWaits && System.nanoTime() - claim.since < OscModule.COURTESY_NANOS) {
        sharerStandsBack = true;
      } else {
        claims.remove();
        grant(claim.origin, claim.exclusive);
        granted++;
      }
    }
    if (sharerStandsBack && !polled) {
      progress.activate(this);
    } else if (polled && !sharerStandsBack) {
      progress.deactivate(this);
    }
    polled = sharerStandsBack;
    return granted;
  }

  private boolean admits(boolean exclusive) {
    return exclusive ? holders == 0 : !heldExclusively;
  }

  private void grant(Outbox origin, boolean exclusive) {
    holders++;
    heldExclusively = exclusive;
    origin.send(Wire.VERDICT, 0, Wire.YES);
  }
}
