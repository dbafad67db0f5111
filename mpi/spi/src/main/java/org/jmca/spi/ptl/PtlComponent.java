package org.jmca.spi.ptl;

import org.jmca.base.Component;
import org.jmca.base.Framework;
import org.jmca.base.McaFramework;
import org.jmca.base.Offer;

/** A component of the ptl framework. */
@McaFramework(name = "ptl")
public interface PtlComponent extends Component {
  Framework<PtlComponent> FRAMEWORK =
      Framework.of("ptl", PtlComponent.class, "A rank's link to whatever started it.");

  /** Offers a module if this kind of launcher started the rank. It opens no connection. */
  Offer<PtlModule> query(PtlContext context) throws Exception;
}
