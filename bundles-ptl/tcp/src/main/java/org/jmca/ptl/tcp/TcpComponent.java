package org.jmca.ptl.tcp;

import org.jmca.base.McaComponent;
import org.jmca.base.Offer;
import org.jmca.spi.ptl.PtlComponent;
import org.jmca.spi.ptl.PtlContext;
import org.jmca.spi.ptl.PtlModule;
import org.jmca.support.launch.LaunchProtocol;
import org.jmca.support.launch.NestedLaunchers;

/**
 * Links a rank to {@code jmca run} over loopback. It outranks the other launchers' components,
 * whose variables a job inherits when {@code jmca run} itself runs under one of them.
 */
@McaComponent(framework = "ptl", name = "tcp", priority = 80)
public final class TcpComponent implements PtlComponent {
  @Override
  public Offer<PtlModule> query(PtlContext context) {
    if (!context.environment().containsKey(LaunchProtocol.PORT_VARIABLE)) {
      return Offer.decline("jmca run did not start this process");
    }
    if (NestedLaunchers.isOuter(NestedLaunchers.Link.JMCA, context.environment())) {
      return Offer.decline("jmca run started the launcher that started this process");
    }
    return Offer.of(new TcpModule(context.environment()));
  }
}
