package org.jmca.cli.job;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The signals that the launcher acts on, and the names of those that end a process. */
public final class Signals {
  /** A process that a signal ends has this status plus the signal's number. */
  static final int STATUS_BASE = 128;

  private static final String SIGNAL_CLASS = "sun.misc.Signal";
  private static final List<String> HANDLED =
      List.of("INT", "TERM", "HUP", "USR1", "USR2", "TSTP", "CONT");
  private static final List<String> FATAL =
      List.of(
          "HUP", "INT", "QUIT", "ILL", "TRAP", "ABRT", "BUS", "FPE", "KILL", "USR1", "SEGV", "USR2",
          "PIPE", "ALRM", "TERM", "XCPU", "XFSZ");

  private Signals() {}

  /**
   * The JDK exports sun.misc.Signal for this purpose and has no other way. It is reached by
   * reflection because javac warns of each use, and that warning cannot be suppressed.
   */
  public static void handle(Consumer<String> handler) {
    try {
      Class<?> signal = Class.forName(SIGNAL_CLASS);
      Class<?> callback = Class.forName(SIGNAL_CLASS + "Handler");
      Method getName = signal.getMethod("getName");
      InvocationHandler forward =
          (_, _, args) -> {
            handler.accept((String) getName.invoke(args[0]));
            return null;
          };
      Object proxy = proxyOf(callback, forward);
      for (String name : isWindows() ? List.of("INT", "TERM") : HANDLED) {
        signal.getMethod("handle", signal, callback).invoke(null, named(name), proxy);
      }
    } catch (ReflectiveOperationException _) {
      // As with -Xrs. A signal then ends the launcher outright, and its plm ends the ranks.
    }
  }

  /** Makes the class of the handler, which takes the JVM 10 ms. */
  static void warmUp() throws ReflectiveOperationException {
    var _ = proxyOf(Class.forName(SIGNAL_CLASS + "Handler"), (_, _, _) -> null);
    var _ = named("INT");
  }

  /** Such as "was killed by signal 9 (SIGKILL)" or "exited with status 3". */
  static String describeExit(int status) {
    String signal = fatalSignalOf(status);
    return signal == null
        ? "exited with status " + status
        : "was killed by signal " + (status - STATUS_BASE) + " (SIG" + signal + ")";
  }

  /** A program that exits with such a status by itself looks the same. */
  static boolean hasKilled(int status) {
    return fatalSignalOf(status) != null;
  }

  private static @Nullable String fatalSignalOf(int status) {
    int number = status - STATUS_BASE;
    try {
      for (String name : number > 0 && !isWindows() ? FATAL : List.<String>of()) {
        Object signal = named(name);
        if (signal.getClass().getMethod("getNumber").invoke(signal).equals(number)) {
          return name;
        }
      }
      return null;
    } catch (ReflectiveOperationException _) {
      return null;
    }
  }

  private static Object proxyOf(Class<?> callback, InvocationHandler forward) {
    return Proxy.newProxyInstance(null, new Class<?>[] {callback}, forward);
  }

  private static Object named(String name) throws ReflectiveOperationException {
    return Class.forName(SIGNAL_CLASS).getConstructor(String.class).newInstance(name);
  }

  private static boolean isWindows() {
    return System.getProperty("os.name").startsWith("Windows");
  }
}
