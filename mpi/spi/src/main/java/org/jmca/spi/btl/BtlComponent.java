package org.jmca.spi.btl;

import org.jmca.base.Component;
import org.jmca.base.Framework;
import org.jmca.base.McaFramework;
import org.jmca.base.Offer;

/** A component of the btl framework. */
@McaFramework(name = "btl")
public interface BtlComponent extends Component {
  Framework<BtlComponent> FRAMEWORK =
      Framework.of("btl", BtlComponent.class, "Byte transports between ranks.")
          .implying("self")
          .onlyOnRequest("ofi")
          .withoutPriorities();

  /** Offers a module, with its exclusivity as the priority. */
  Offer<BtlModule> query(BtlContext context) throws Exception;
}
