package org.jmca.support.launch;

/** Signals that would otherwise end or stop this process. */
public final class IgnoredSignals {
  private IgnoredSignals() {}

  /** By reflection, because javac warns of each use of sun.misc.Signal. A name is such as USR1. */
  public static void add(String name) {
    try {
      ClassLoader jdk = ClassLoader.getPlatformClassLoader();
      Class<?> signal = Class.forName("sun.misc.Signal", true, jdk);
      Class<?> handler = Class.forName("sun.misc.SignalHandler", true, jdk);
      signal
          .getMethod("handle", signal, handler)
          .invoke(
              null,
              signal.getConstructor(String.class).newInstance(name),
              handler.getField("SIG_IGN").get(null));
    } catch (ReflectiveOperationException _) {
      // The system has no such signal.
    }
  }
}
