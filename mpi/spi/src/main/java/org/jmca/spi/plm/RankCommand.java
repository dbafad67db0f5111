package org.jmca.spi.plm;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * How one rank's process is to start.
 *
 * @param variables those that it gets beyond the launcher's own
 * @param unset those of the launcher's that it loses
 * @param hasShim whether its PATH begins with the java that stands for {@code jmca java}
 * @param mergesErrors whether its standard error goes to its standard output
 */
public record RankCommand(
    int rank,
    List<String> words,
    Path workingFolder,
    Map<String, String> variables,
    Set<String> unset,
    boolean hasShim,
    Input input,
    boolean mergesErrors) {

  /** Where a rank's standard input comes from. */
  public enum Input {
    /** It is at its end. */
    NONE,
    /** It is the launcher's own. */
    INHERITED,
    /** The launcher writes to the process. */
    PIPED
  }
}
