package org.jmca.spi.osc;

import org.jmca.base.Component;
import org.jmca.base.Framework;
import org.jmca.base.McaFramework;
import org.jmca.base.Offer;
import org.jmca.base.Param;

/** A component of the osc framework. */
@McaFramework(name = "osc")
public interface OscComponent extends Component {
  Param<Integer> POLL_INTERVAL =
      Param.integer(
              "poll_interval",
              1000,
              "Microseconds between a computing rank's looks for one-sided requests, while it has"
                  + " a window that needs them.")
          .range(20, 50_000)
          .level(5);

  Framework<OscComponent> FRAMEWORK =
      Framework.of("osc", OscComponent.class, "One-sided windows.").withParams(POLL_INTERVAL);

  /** Offers a module for one window, on this member. */
  Offer<OscModule> query(OscContext context) throws Exception;
}
