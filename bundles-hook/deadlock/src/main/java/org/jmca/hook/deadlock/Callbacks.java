package org.jmca.hook.deadlock;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.management.JMException;
import javax.management.ObjectName;
import org.jmca.base.Scope;
import org.jmca.support.thread.OwnUpcalls;
import org.jspecify.annotations.Nullable;

/**
 * Finds the callbacks that no thread waits for: signal handlers, JMX listeners and native code. The
 * JDK does not list them, but each needs a class of its own, or a library, and those are listed.
 */
final class Callbacks {

  private static final Map<String, String> KINDS =
      Map.of(
          "sun.misc.SignalHandler", "a signal handler",
          "javax.management.NotificationListener", "a JMX listener");

  // As in "|--demo.Heat/0x00007f2c" and, below it, "|  implements java.lang.Runnable/null".
  private static final Pattern CLASS = Pattern.compile("\\|--([^/]+)/");
  private static final Pattern INTERFACE = Pattern.compile(" implements ([^/]+)/");
  private static final Pattern OF_JDK =
      Pattern.compile("(?!.*\\$Proxy)(java|javax|jdk|sun|com\\.sun)\\..*");

  /** The JDK makes such a class for each signature that an upcall stub has. */
  private static final String UPCALL_CLASS = "|--jdk.internal.foreign.abi.UpcallStub/";

  private final JniLibraries libraries = new JniLibraries();
  private long classesSeen = -1;
  private Optional<String> found = Optional.empty();

  /** Thread ranks share one, as they do their JVM, until the scope of any of them closes. */
  static Callbacks sharedThrough(@Nullable Map<String, Object> shared, Scope scope) {
    if (shared == null) {
      return new Callbacks();
    }
    // Two versions of this bundle may be open at once.
    String key = "hook/deadlock/callbacks/" + System.identityHashCode(Callbacks.class);
    scope.onClose(() -> shared.remove(key));
    return (Callbacks) shared.computeIfAbsent(key, _ -> new Callbacks());
  }

  /** Names one that may exist. The first call takes some tenths of a second. */
  synchronized Optional<String> any() {
    try {
      long classes = ManagementFactory.getClassLoadingMXBean().getTotalLoadedClassCount();
      if (classes != classesSeen) {
        found = search(classHierarchy());
        classesSeen = classes;
      }
      return found.isPresent() ? found : libraries.any().map(name -> "the native library " + name);
    } catch (IOException | JMException | RuntimeException | LinkageError unlisted) {
      return Optional.of("a callback that this JVM cannot list");
    }
  }

  private static String classHierarchy() throws JMException {
    return (String)
        ManagementFactory.getPlatformMBeanServer()
            .invoke(
                new ObjectName("com.sun.management:type=DiagnosticCommand"),
                "vmClassHierarchy",
                new Object[] {new String[] {"-i"}},
                new String[] {String[].class.getName()});
  }

  private static Optional<String> search(String hierarchy) {
    if (!hierarchy.contains(" implements java.lang.Runnable/")) {
      throw new IllegalStateException("the list of classes has an unknown form");
    }
    String type = "";
    for (String line : hierarchy.lines().toList()) {
      Matcher heading = CLASS.matcher(line);
      Matcher implemented = INTERFACE.matcher(line);
      if (heading.find()) {
        type = heading.group(1);
      } else if (implemented.find()
          && KINDS.containsKey(implemented.group(1))
          && !OF_JDK.matcher(type).matches()) {
        return Optional.of(KINDS.get(implemented.group(1)));
      }
    }
    long upcalls = hierarchy.lines().filter(line -> line.contains(UPCALL_CLASS)).count();
    return upcalls > OwnUpcalls.signatures()
        ? Optional.of("an upcall from native code")
        : Optional.empty();
  }
}
