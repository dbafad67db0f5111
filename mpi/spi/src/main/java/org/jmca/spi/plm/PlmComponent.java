package org.jmca.spi.plm;

import org.jmca.base.Component;
import org.jmca.base.Framework;
import org.jmca.base.McaFramework;
import org.jmca.base.Offer;

/** A component of the plm framework. */
@McaFramework(name = "plm")
public interface PlmComponent extends Component {
  Framework<PlmComponent> FRAMEWORK =
      Framework.of("plm", PlmComponent.class, "What starts processes, for jmca run and for spawn.");

  Offer<PlmModule> query(PlmContext context) throws Exception;
}
