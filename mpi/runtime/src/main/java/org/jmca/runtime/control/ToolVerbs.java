package org.jmca.runtime.control;

/** What {@code jmca ctl} asks of a job. Each answer is the text to print. */
public final class ToolVerbs {
  /** The job gets the bytes, as its other hosts may not see the file. */
  @SuppressWarnings("ArrayRecordComponent") // never compared
  public record Jar(String origin, byte[] content) {}

  /** A parameter's new value. */
  public record Write(String name, String value) {}

  /** How the status is to be printed. */
  public record StatusFormat(boolean json) {}

  public static final Topic<Nothing, String> LIST = verb("list", Nothing.class);
  public static final Topic<StatusFormat, String> STATUS = verb("status", StatusFormat.class);
  public static final Topic<Jar, String> INSTALL = verb("install", Jar.class);
  public static final Topic<Jar, String> UPDATE = verb("update", Jar.class);
  public static final Topic<String, String> ROLLBACK = verb("rollback", String.class);
  public static final Topic<String, String> UNINSTALL = verb("uninstall", String.class);
  public static final Topic<String, String> STOP = verb("stop", String.class);
  public static final Topic<String, String> START = verb("start", String.class);
  public static final Topic<Write, String> SET = verb("set", Write.class);

  private ToolVerbs() {}

  private static <Q> Topic<Q, String> verb(String name, Class<Q> request) {
    return new Topic<>(name, request, String.class);
  }
}
