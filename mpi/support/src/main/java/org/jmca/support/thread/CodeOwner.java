package org.jmca.support.thread;

import java.net.URL;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Whose class a stack frame is in. A program may use any package, so names alone do not tell. */
public enum CodeOwner {
  /** Package {@code mpi}, as either facade has it. */
  API,
  /** The layers below, but no component. */
  LIBRARY,
  JDK,
  PROGRAM;

  public static final String API_PREFIX = "mpi.";

  /** For each of the library's jars: how its classes' names begin, and one of them. */
  private static final Map<String, String> LANDMARKS =
      Map.of(
          API_PREFIX,
          "MPI",
          "org.jmca.runtime.",
          "Rank",
          "org.jmca.spi.",
          "Progress",
          "org.jmca.support.",
          "CallSite",
          "org.jmca.base.",
          "Scope");

  private static final ClassValue<CodeOwner> OF_CLASS =
      new ClassValue<>() {
        @Override
        protected CodeOwner computeValue(Class<?> type) {
          return of(type.getName(), type.getModule().getName(), type.getClassLoader());
        }
      };

  public static CodeOwner of(Class<?> type) {
    return OF_CLASS.get(type);
  }

  /** For a frame of that thread's stack. */
  public static CodeOwner of(StackTraceElement frame, Thread thread) {
    return of(frame.getClassName(), frame.getModuleName(), thread.getContextClassLoader());
  }

  private static CodeOwner of(String name, @Nullable String module, @Nullable ClassLoader loader) {
    if (module != null && (module.startsWith("java.") || module.startsWith("jdk."))) {
      return JDK;
    }
    boolean inApiPackage = name.lastIndexOf('.') == API_PREFIX.length() - 1;
    for (Map.Entry<String, String> jar : LANDMARKS.entrySet()) {
      boolean api = jar.getKey().equals(API_PREFIX);
      if (name.startsWith(jar.getKey()) && (inApiPackage || !api)) {
        boolean apart = areApart(name, jar.getKey().concat(jar.getValue()), loader);
        return apart ? PROGRAM : api ? API : LIBRARY;
      }
    }
    return PROGRAM;
  }

  /** Whether the loader finds the two classes in different jars or folders. */
  private static boolean areApart(String one, String other, @Nullable ClassLoader given) {
    ClassLoader loader = Objects.requireNonNullElse(given, ClassLoader.getSystemClassLoader());
    String first = placeOf(one, loader);
    String second = placeOf(other, loader);
    return first != null && second != null && !first.equals(second);
  }

  private static @Nullable String placeOf(String className, ClassLoader loader) {
    String file = className.replace('.', '/').concat(".class");
    URL url = loader.getResource(file);
    return url == null ? null : url.toString().replace(file, "");
  }
}
