package org.jmca.spi.plm;

import org.jmca.base.Component;
import org.jmca.base.Framework;
import org.jmca.base.McaFramework;
import org.jmca.base.Offer;
import org.jmca.base.Param;

/** A component of the plm framework. */
@McaFramework(name = "plm")
public interface PlmComponent extends Component {
  /** It has Open MPI's name, which lacks this framework's prefix. */
  Param<Integer> SIGKILL_TIMEOUT =
      Param.integer(
              "odls_base_sigkill_timeout",
              1,
              "Seconds that ranks have between SIGTERM and SIGKILL, as for a checkpoint.")
          .range(0, 86_400)
          .global()
          .level(2);

  Framework<PlmComponent> FRAMEWORK =
      Framework.of("plm", PlmComponent.class, "What starts processes, for jmca run and for spawn.")
          .implying("local")
          .withParams(SIGKILL_TIMEOUT);

  Offer<PlmModule> query(PlmContext context) throws Exception;
}
