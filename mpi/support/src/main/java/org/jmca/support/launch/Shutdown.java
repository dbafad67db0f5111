package org.jmca.support.launch;

import java.util.Optional;

/** What a shutdown hook can learn of its cause. The exit status is not among it. */
public final class Shutdown {
  private static final String HANDLER = " handler";

  private Shutdown() {}

  /** The signal that is ending this JVM, such as SIGTERM. The JVM names a thread after it. */
  public static Optional<String> signal() {
    return Thread.getAllStackTraces().keySet().stream()
        .map(Thread::getName)
        .filter(name -> name.matches("SIG(HUP|INT|TERM)" + HANDLER))
        .map(name -> name.replace(HANDLER, ""))
        .findAny();
  }
}
