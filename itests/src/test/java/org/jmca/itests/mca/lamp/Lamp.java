package org.jmca.itests.mca.lamp;

import org.jmca.base.Component;
import org.jmca.base.Framework;
import org.jmca.base.McaFramework;

/** A framework that has nothing to do with MPI. */
@McaFramework(name = "lamp")
public interface Lamp extends Component {
  Framework<Lamp> FRAMEWORK = Framework.of("lamp", Lamp.class, "Gives light.");
}
