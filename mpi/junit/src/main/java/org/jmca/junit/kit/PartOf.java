package org.jmca.junit.kit;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.HashMap;
import java.util.Map;

/** Lets an object stand in for a wide interface of which it has only some methods. */
public final class PartOf {
  private PartOf() {}

  public static <T> T as(Class<T> type, Object part) {
    Map<String, Method> methods = new HashMap<>();
    for (Method method : part.getClass().getDeclaredMethods()) {
      method.setAccessible(true);
      methods.put(method.getName(), method);
    }
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (proxy, asked, arguments) -> {
              Method method = methods.get(asked.getName());
              if (method == null && asked.isDefault()) {
                return InvocationHandler.invokeDefault(proxy, asked, arguments);
              }
              if (method == null) {
                throw new UnsupportedOperationException("a simulated rank has no " + asked);
              }
              try {
                return method.invoke(part, arguments);
              } catch (InvocationTargetException thrown) {
                throw thrown.getCause();
              }
            }));
  }
}
