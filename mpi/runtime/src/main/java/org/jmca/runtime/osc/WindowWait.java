package org.jmca.runtime.osc;

import java.util.Arrays;
import java.util.List;
import org.jmca.spi.Progress;

/**
 * What a thread in a window's call waits for. Asking it has no effect. Signals and locks may pass
 * through shared memory, so it can become met with no fragment sent; a shared lock may be granted
 * up to {@link org.jmca.spi.osc.OscModule#COURTESY_NANOS} after all else has come to rest.
 */
public final class WindowWait implements Progress.Condition {
  /** What the awaited ranks must do. */
  public enum Need {
    /** Nothing that their programs have a part in: the wait ends by itself. */
    SERVICE,
    /** Each must make the matching call. */
    ALL,
    /** The one whose lock is wanted need do nothing, but whichever members hold it must unlock. */
    UNLOCK,
    /** The same for a shared lock, which only an exclusive holder is in the way of. */
    EXCLUSIVE_UNLOCK
  }

  private final ModuleLink link;
  private final String call;
  private final Need need;
  private final Progress.Condition condition;
  private final Awaited awaited;

  /** The ranks in the window that have yet to do their part. */
  @FunctionalInterface
  interface Awaited {
    int[] ranks();
  }

  WindowWait(
      ModuleLink link, String call, Need need, Progress.Condition condition, Awaited awaited) {
    this.link = link;
    this.call = call;
    this.need = need;
    this.condition = condition;
    this.awaited = awaited;
  }

  @Override
  public boolean isMet() {
    return link.isBroken() || condition.isMet() || link.leaverAmong(awaited) >= 0;
  }

  public Need need() {
    return need;
  }

  /** The window's {@linkplain Window#key key}. */
  public String windowKey() {
    return link.key;
  }

  /** Under the lock: the indexes of the peers that are awaited now, or whose lock is. */
  public List<Integer> peers() {
    return Arrays.stream(ranks()).map(link.comm.local()::peer).boxed().toList();
  }

  /** The call and the window, in the same words on every rank. */
  @Override
  public String toString() {
    return call + " on " + link;
  }

  private int[] ranks() {
    return link.isBroken() ? new int[0] : awaited.ranks();
  }
}
