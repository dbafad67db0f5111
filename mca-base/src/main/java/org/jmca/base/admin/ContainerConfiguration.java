package org.jmca.base.admin;

import java.io.IOException;
import java.lang.reflect.Array;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jmca.base.McaException;
import org.jmca.base.shell.ContainerHosts;
import org.osgi.framework.BundleContext;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.InvalidSyntaxException;
import org.osgi.framework.ServiceEvent;
import org.osgi.framework.ServiceListener;
import org.osgi.framework.ServiceReference;
import org.osgi.framework.ServiceRegistration;

/** The parameters that Configuration Admin holds under the PID {@value #PID}. */
public final class ContainerConfiguration implements AutoCloseable {
  public static final String PID = "org.jmca";

  private static final String ADMIN = "org.osgi.service.cm.ConfigurationAdmin";
  private static final String PROPERTY_PREFIX = "jmca.";

  private final BundleContext context;
  private final ServiceRegistration<?> registration;
  private final ServiceListener arrivals;
  private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
  private volatile Map<String, String> last = Map.of();

  public ContainerConfiguration(BundleContext context) {
    this.context = context;
    Runnable tell = () -> listeners.forEach(Runnable::run);
    registration =
        context.registerService(
            "org.osgi.service.cm.ConfigurationListener",
            new LazyService(() -> ConfigurationAccess.listener(tell)),
            null);
    arrivals =
        event -> {
          if (event.getType() == ServiceEvent.REGISTERED) {
            tell.run();
          }
        };
    try {
      context.addServiceListener(arrivals, "(objectClass=" + ADMIN + ")");
    } catch (InvalidSyntaxException constant) {
      throw new AssertionError(constant);
    }
  }

  /** Describes the parameters to the Metatype service, until the result is unregistered. */
  public static ServiceRegistration<?> describe(BundleContext context) {
    return context.registerService(
        "org.osgi.service.metatype.MetaTypeProvider",
        new LazyService(() -> ParamMetatype.of(new ContainerHosts(context))),
        FrameworkUtil.asDictionary(Map.of("metatype.pid", PID)));
  }

  /** The listener runs whenever {@link #read} may give something else. */
  public void onChange(Runnable listener) {
    listeners.add(listener);
  }

  /**
   * The values by name, in lower case. While Configuration Admin is away, they stay as they were.
   *
   * @throws McaException if it cannot read its store
   */
  public Map<String, String> read() {
    ServiceReference<?> admin = context.getServiceReference(ADMIN);
    Object service = admin == null ? null : context.getService(admin);
    if (service != null) {
      try {
        last = params(ConfigurationAccess.read(service, registration.getReference()));
      } catch (IllegalStateException _) {
        // It is stopping, or the configuration has just been deleted and an event follows.
      } catch (IOException | LinkageError | ClassCastException e) {
        throw new McaException("cannot read the configuration " + PID + ": " + e, e);
      } finally {
        context.ungetService(admin);
      }
    }
    return last;
  }

  @Override
  public void close() {
    listeners.clear();
    context.removeServiceListener(arrivals);
    registration.unregister();
  }

  /** Keys with a dot or a colon, such as {@code service.pid}, are the container's own. */
  private static Map<String, String> params(Map<String, Object> properties) {
    Map<String, String> params = new TreeMap<>();
    properties.forEach(
        (key, value) -> {
          String lower = key.strip().toLowerCase(Locale.ROOT);
          String name =
              lower.startsWith(PROPERTY_PREFIX) ? lower.substring(PROPERTY_PREFIX.length()) : lower;
          if (!name.contains(".") && !name.contains(":")) {
            params.put(name, text(value));
          }
        });
    return params;
  }

  private static String text(Object value) {
    if (value.getClass().isArray()) {
      return text(
          IntStream.range(0, Array.getLength(value)).mapToObj(i -> Array.get(value, i)).toList());
    }
    return value instanceof Collection<?> items
        ? items.stream().map(String::valueOf).collect(Collectors.joining(","))
        : value.toString();
  }
}
