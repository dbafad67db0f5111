package org.jmca.spi.coll;

import org.jmca.base.Component;
import org.jmca.base.Framework;
import org.jmca.base.McaFramework;
import org.jmca.base.Offer;

/** A component of the coll framework. */
@McaFramework(name = "coll")
public interface CollComponent extends Component {
  Framework<CollComponent> FRAMEWORK =
      Framework.of("coll", CollComponent.class, "Collective operations.")
          .implying("inter", "ftagree");

  /** Offers a module for the context's communicator, or declines. */
  Offer<CollModule> query(CollContext context) throws Exception;
}
