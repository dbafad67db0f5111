package org.jmca.runtime.hook;

import java.util.List;
import org.jmca.base.CounterInfo;
import org.jmca.base.Mca;
import org.jmca.runtime.progress.CallClock;
import org.jmca.runtime.swap.Swaps;
import org.jmca.spi.hook.CallTimes;
import org.jmca.spi.hook.Figures;
import org.jmca.spi.hook.SwapRecord;
import org.jspecify.annotations.Nullable;

/** Shows a rank's figures to its hooks. It has a clock only if its calls are timed. */
public record RankFigures(@Nullable CallClock clock, Mca mca, Swaps changes) implements Figures {
  @Override
  public CallTimes times() {
    return clock == null ? new CallTimes(0, 0, List.of()) : clock.read();
  }

  @Override
  public List<CounterInfo> counters() {
    return mca.counters();
  }

  @Override
  public List<SwapRecord> swaps() {
    return changes.history();
  }

  @Override
  public List<List<String>> components() {
    return changes.inventory();
  }
}
