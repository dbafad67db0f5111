package org.jmca.hook.deadlock;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.HotSpotDiagnosticMXBean.ThreadDumpFormat;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.LongPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jmca.support.thread.LibraryGroup;

/** Finds virtual threads, which the JDK lists only in a thread dump. */
final class VirtualThreads {
  // The JVM starts it with the first virtual thread.
  private static final String SIGN = "VirtualThread-unblocker";
  // The JDK's own pollers only wake other virtual threads.
  private static final Pattern HEADING = Pattern.compile("#(\\d+) \"(?!SubPoller-).*\" virtual\\b");

  private VirtualThreads() {}

  /** Whether one with such an id is alive, or else that cannot be ruled out. */
  static boolean mayInclude(LongPredicate id, Path scratch) {
    if (LibraryGroup.platformThreads().stream().noneMatch(t -> t.getName().equals(SIGN))) {
      return false;
    }
    try {
      return "false".equalsIgnoreCase(System.getProperty("jdk.trackAllThreads"))
          || dumpHas(id, scratch.toAbsolutePath());
    } catch (IOException | RuntimeException | LinkageError noDump) {
      return true;
    }
  }

  private static boolean dumpHas(LongPredicate id, Path file) throws IOException {
    try {
      ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
          .dumpThreads(file.toString(), ThreadDumpFormat.TEXT_PLAIN);
      try (Stream<String> lines = Files.lines(file, ISO_8859_1)) {
        return lines
            .map(HEADING::matcher)
            .filter(Matcher::lookingAt)
            .anyMatch(heading -> id.test(Long.parseLong(heading.group(1))));
      }
    } finally {
      Files.deleteIfExists(file);
    }
  }
}
