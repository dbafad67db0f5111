package org.jmca.base.admin;

import java.util.function.Supplier;
import org.osgi.framework.Bundle;
import org.osgi.framework.ServiceFactory;
import org.osgi.framework.ServiceRegistration;

/** Makes a service only when it is asked for, by which time its optional API must be there. */
record LazyService(Supplier<Object> maker) implements ServiceFactory<Object> {
  @Override
  public Object getService(Bundle user, ServiceRegistration<Object> registration) {
    return maker.get();
  }

  @Override
  public void ungetService(Bundle user, ServiceRegistration<Object> registration, Object service) {}
}
