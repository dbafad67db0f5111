package org.jmca.runtime.inspect;

import java.util.stream.Stream;

/**
 * Where another thread is in its program, inside an MPI call or not.
 *
 * @param call the method of package mpi that it is in, or empty
 * @param source the program's innermost line, such as {@code Ring.java:12}, or empty
 */
public record Whereabouts(String call, String source) {
  private static final String API = "mpi.";

  public static Whereabouts of(StackTraceElement[] stack) {
    // The library also calls through the JDK and through components, which may be anybody's.
    int at = 0;
    while (at < stack.length && !stack[at].getClassName().startsWith(API)) {
      at++;
    }
    String call = "";
    for (at = at == stack.length ? 0 : at; at < stack.length; at++) {
      StackTraceElement frame = stack[at];
      if (frame.getClassName().startsWith(API)) {
        call = frame.getMethodName();
      } else if (isProgram(frame)) {
        return new Whereabouts(call, sourceOf(frame));
      }
    }
    return new Whereabouts(call, "");
  }

  static boolean isProgram(StackTraceElement frame) {
    return Stream.of(API, "java.", "jdk.", "sun.", "org.jmca.runtime.", "org.jmca.base.")
        .noneMatch(frame.getClassName()::startsWith);
  }

  private static String sourceOf(StackTraceElement frame) {
    return frame.getFileName() == null || frame.getLineNumber() < 0
        ? frame.getClassName() + "." + frame.getMethodName()
        : frame.getFileName() + ":" + frame.getLineNumber();
  }

  /** Such as " in recv at Ring.java:12", to follow a verb. */
  @Override
  public String toString() {
    return (call.isEmpty() ? "" : " in " + call) + (source.isEmpty() ? "" : " at " + source);
  }
}
