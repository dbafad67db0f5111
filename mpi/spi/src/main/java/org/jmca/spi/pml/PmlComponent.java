package org.jmca.spi.pml;

import org.jmca.base.Component;
import org.jmca.base.Framework;
import org.jmca.base.McaFramework;
import org.jmca.base.Offer;
import org.jmca.spi.btl.BtlComponent;

/** A component of the pml framework. */
@McaFramework(name = "pml")
public interface PmlComponent extends Component {
  Framework<PmlComponent> FRAMEWORK =
      Framework.of("pml", PmlComponent.class, "Matching and point-to-point protocols.")
          .dependsOn(BtlComponent.FRAMEWORK);

  /** Offers a module that does nothing until it is called: it may lose, or wait to take over. */
  Offer<PmlModule> query(PmlContext context) throws Exception;
}
