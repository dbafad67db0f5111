package org.jmca.spi.io;

import org.jmca.base.Component;
import org.jmca.base.Framework;
import org.jmca.base.McaFramework;
import org.jmca.base.Offer;

/** A component of the io framework. */
@McaFramework(name = "io")
public interface IoComponent extends Component {
  Framework<IoComponent> FRAMEWORK = Framework.of("io", IoComponent.class, "Parallel files.");

  /** Offers a module for the context's file, or declines. */
  Offer<IoModule> query(IoContext context) throws Exception;
}
