package org.jmca.spi.hook;

import org.jmca.base.Component;
import org.jmca.base.Framework;
import org.jmca.base.McaFramework;
import org.jmca.base.Offer;
import org.jmca.base.Param;

/** A component of the hook framework. */
@McaFramework(name = "hook")
public interface HookComponent extends Component {
  // A rank knows these two before it has opened any hook.
  Param<Boolean> DETECT_DEADLOCKS =
      Param.bool(
              "mpi_detect_deadlocks",
              true,
              "Ends a deadlocked job with a report of who waits for whom. Off, it hangs.")
          .global()
          .level(2)
          .settable();

  Param<Boolean> REPORT =
      Param.bool(
              "mpi_report",
              false,
              "Time calls and keep figures for jmca run --report, which sets it.")
          .global()
          .level(9);

  Framework<HookComponent> FRAMEWORK =
      Framework.of("hook", HookComponent.class, "What watches a rank.").optional();

  Offer<HookModule> query(HookContext context) throws Exception;
}
