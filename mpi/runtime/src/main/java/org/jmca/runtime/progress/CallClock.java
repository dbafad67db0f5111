package org.jmca.runtime.progress;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jmca.spi.hook.CallTimes;
import org.jmca.support.CallSite;

/**
 * The time for which at least one of the program's threads is in MPI, and where it was spent.
 *
 * <p>The total is measured. Finding a call's site is too slow for every call, so the total is cut
 * into slices, and each slice goes to the call in which it ends. A site's expected share is its
 * true one, and a call that is longer than a slice is never missed.
 */
public final class CallClock {

  private static final long SHORTEST_SLICE_NANOS = 50_000;
  private static final long LONGEST_SLICE_NANOS = 2_000_000;
  // Slices grow with the total, so that a short job is seen finely and a long one cheaply.
  private static final int SLICES_IN_TOTAL = 128;

  private final Map<CallSite, Long> sites = new ConcurrentHashMap<>();
  private long began;
  private long mark;
  private long total;
  private long charged;
  private int inside;
  private Thread firstInside = Thread.currentThread();

  CallClock() {}

  /** Forgets all that came before, which was Init's own work. */
  public void start() {
    var _ = CallSite.here(); // The first walk is slow, and must not count as the program's time.
    synchronized (this) {
      sites.clear();
      total = 0;
      charged = 0;
      began = System.nanoTime();
      mark = began;
    }
  }

  /** For any thread. It needs no rank lock, so a rank that is failing can still be read. */
  public synchronized CallTimes read() {
    long now = System.nanoTime();
    long unfinished = inside == 0 ? 0 : now - mark;
    Map<CallSite, Long> all = new HashMap<>(sites);
    if (unfinished > LONGEST_SLICE_NANOS) {
      all.merge(CallSite.of(firstInside), unfinished, Long::sum);
    }
    List<CallTimes.Site> each = new ArrayList<>();
    all.forEach((site, nanos) -> each.add(new CallTimes.Site(site.call(), site.place(), nanos)));
    return new CallTimes(now - began, total + unfinished, each);
  }

  synchronized void enter() {
    if (inside++ == 0) {
      firstInside = Thread.currentThread();
      mark = System.nanoTime();
    }
  }

  /** Returns the time of the slices that have ended, for {@link #chargeCaller}. */
  synchronized long leave() {
    long now = System.nanoTime();
    inside--;
    total += now - mark;
    mark = now;
    long slice = Math.clamp(charged / SLICES_IN_TOTAL, SHORTEST_SLICE_NANOS, LONGEST_SLICE_NANOS);
    long owed = total - charged;
    long due = owed < slice ? 0 : owed - owed % slice;
    charged += due;
    return due;
  }

  void chargeCaller(long nanos) {
    sites.merge(CallSite.here(), nanos, Long::sum);
  }
}
