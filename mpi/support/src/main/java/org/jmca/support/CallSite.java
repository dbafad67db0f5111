package org.jmca.support;

import java.lang.StackWalker.StackFrame;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Where the program called the library. Equal sites are equal records, so they can key a map.
 *
 * @param call the method of package {@code mpi} that it called, such as {@code iSend}
 * @param file its source file, or its class if it was compiled without debugging information
 * @param line negative if unknown
 */
public record CallSite(String call, String file, int line) {
  /** For a thread that is not in a call of the program's, such as the service thread. */
  public static final CallSite UNKNOWN = new CallSite("a call", "an unknown place", -1);

  private static final String API = "mpi";
  private static final int USUAL_DEPTH = 16;
  private static final StackWalker WALKER =
      StackWalker.getInstance(Set.of(StackWalker.Option.RETAIN_CLASS_REFERENCE), USUAL_DEPTH);
  private static final List<String> BETWEEN_API_FRAMES =
      List.of("org.jmca.runtime", "org.jmca.spi", "java.", "jdk.");

  /** The innermost call on this thread's stack. It takes some microseconds. */
  public static CallSite here() {
    return WALKER.walk(CallSite::find);
  }

  private static CallSite find(Stream<StackFrame> stack) {
    StackFrame entry = null;
    for (Iterator<StackFrame> frames = stack.iterator(); frames.hasNext(); ) {
      StackFrame frame = frames.next();
      String owner = frame.getDeclaringClass().getPackageName();
      if (owner.equals(API)) {
        entry = frame;
      } else if (entry != null && BETWEEN_API_FRAMES.stream().noneMatch(owner::startsWith)) {
        String file = frame.getFileName();
        return new CallSite(
            nameOf(entry), file == null ? frame.getClassName() : file, frame.getLineNumber());
      }
    }
    return UNKNOWN;
  }

  private static String nameOf(StackFrame entry) {
    String method = entry.getMethodName();
    return method.equals("<init>") ? "new " + entry.getDeclaringClass().getSimpleName() : method;
  }

  /** Such as {@code Heat.java:42}. */
  public String place() {
    return line < 0 ? file : file + ":" + line;
  }

  /** Such as {@code iSend at Heat.java:42}. */
  @Override
  public String toString() {
    return call + " at " + place();
  }
}
