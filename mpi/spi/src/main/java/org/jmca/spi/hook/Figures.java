package org.jmca.spi.hook;

import java.util.List;
import org.jmca.base.CounterInfo;
import org.osgi.annotation.versioning.ProviderType;

/** What a rank has measured since Init. It outlasts every hook. */
@ProviderType
public interface Figures {
  /** All zero unless {@link HookComponent#REPORT} is set. */
  CallTimes times();

  List<CounterInfo> counters();

  /** The last hundred changes, oldest first. */
  List<SwapRecord> swaps();

  /**
   * The rank's rows of {@code jmca ctl list}, each led by its section. Only this takes the lock.
   */
  List<List<String>> components();
}
