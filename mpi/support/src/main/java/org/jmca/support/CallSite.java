package org.jmca.support;

import static java.util.Objects.requireNonNullElse;

import java.lang.StackWalker.StackFrame;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jmca.support.thread.CodeOwner;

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

  private static final int USUAL_DEPTH = 16;
  private static final StackWalker WALKER =
      StackWalker.getInstance(Set.of(StackWalker.Option.RETAIN_CLASS_REFERENCE), USUAL_DEPTH);

  /** The innermost call on this thread's stack. It takes some microseconds. */
  public static CallSite here() {
    return WALKER.walk(CallSite::find);
  }

  /**
   * Where another thread is. Outside MPI the call is empty, and the place is the program's
   * innermost line. With no line of the program's, the file is empty.
   */
  public static CallSite of(Thread thread) {
    List<StackTraceElement> stack = List.of(thread.getStackTrace());
    List<CodeOwner> owners = stack.stream().map(frame -> CodeOwner.of(frame, thread)).toList();
    String call = "";
    // The library also calls through the JDK and through components, which may be anybody's.
    for (int at = Math.max(0, owners.indexOf(CodeOwner.API)); at < stack.size(); at++) {
      StackTraceElement frame = stack.get(at);
      if (owners.get(at) == CodeOwner.API) {
        call = nameOf(frame.getClassName(), frame.getMethodName());
      } else if (owners.get(at) == CodeOwner.PROGRAM) {
        String file = requireNonNullElse(frame.getFileName(), frame.getClassName());
        return new CallSite(call, file, frame.getLineNumber());
      }
    }
    return new CallSite(call, "", -1);
  }

  private static CallSite find(Stream<StackFrame> stack) {
    StackFrame entry = null;
    for (Iterator<StackFrame> frames = stack.iterator(); frames.hasNext(); ) {
      StackFrame frame = frames.next();
      CodeOwner owner = CodeOwner.of(frame.getDeclaringClass());
      if (owner == CodeOwner.API) {
        entry = frame;
      } else if (entry != null && owner == CodeOwner.PROGRAM) {
        String file = requireNonNullElse(frame.getFileName(), frame.getClassName());
        return new CallSite(
            nameOf(entry.getClassName(), entry.getMethodName()), file, frame.getLineNumber());
      }
    }
    return UNKNOWN;
  }

  private static String nameOf(String apiClass, String method) {
    return method.equals("<init>")
        ? "new " + apiClass.substring(CodeOwner.API_PREFIX.length())
        : method;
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
