package org.jmca.spi.btl;

import org.jmca.base.Component;
import org.jmca.base.Framework;
import org.jmca.base.Offer;
import org.jmca.spi.RankContext;

/** A component of the btl framework. */
public interface BtlComponent extends Component {
  Framework<BtlComponent> FRAMEWORK =
      Framework.of("btl", BtlComponent.class, "Byte transports between ranks.")
          .implying("self")
          .withoutPriorities();

  /** Offers a module, with its exclusivity as the priority. */
  Offer<BtlModule> query(RankContext context) throws Exception;
}
