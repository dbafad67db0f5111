package org.jmca.cli.job;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Everything about a job that is settled before it starts.
 *
 * @param name what the user called it, if anything
 * @param stdinRank the rank that reads standard input, or -1 for none
 * @param timeoutSeconds 0 for no limit
 */
public record JobPlan(
    @Nullable String name,
    List<Rank> ranks,
    int universeSize,
    int stdinRank,
    int timeoutSeconds,
    boolean stacksOnTimeout,
    OutputStyle output) {

  /** The app number of a JVM whose threads are all the ranks. It reports their failures itself. */
  public static final int ALL_RANKS = -1;

  /**
   * One process, with the variables that it gets beyond the launcher's own, and those it loses.
   *
   * @param hasShim whether its PATH begins with the java that stands for {@code jmca java}
   */
  public record Rank(
      int appNumber,
      List<String> command,
      Path workingFolder,
      Map<String, String> variables,
      Set<String> unset,
      boolean hasShim) {}
}
