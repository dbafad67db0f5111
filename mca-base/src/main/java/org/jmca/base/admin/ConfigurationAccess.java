package org.jmca.base.admin;

import java.io.IOException;
import java.util.Dictionary;
import java.util.Map;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.InvalidSyntaxException;
import org.osgi.framework.ServiceReference;
import org.osgi.service.cm.Configuration;
import org.osgi.service.cm.ConfigurationAdmin;
import org.osgi.service.cm.ConfigurationListener;

/** All that touches the API of Configuration Admin. */
final class ConfigurationAccess {
  private ConfigurationAccess() {}

  /** Unlike a managed service, it hears of the PID whichever location that is bound to. */
  static Object listener(Runnable onChange) {
    return (ConfigurationListener)
        event -> {
          if (ContainerConfiguration.PID.equals(event.getPid())) {
            onChange.run();
          }
        };
  }

  /** As the container's plug-ins, such as one for variables, leave them. */
  static Map<String, Object> read(Object service, ServiceReference<?> reader) throws IOException {
    Configuration[] found;
    try {
      found =
          ((ConfigurationAdmin) service)
              .listConfigurations("(service.pid=" + ContainerConfiguration.PID + ")");
    } catch (InvalidSyntaxException constant) {
      throw new AssertionError(constant);
    }
    Dictionary<String, Object> properties =
        found == null ? null : found[0].getProcessedProperties(reader);
    return properties == null ? Map.of() : FrameworkUtil.asMap(properties);
  }
}
