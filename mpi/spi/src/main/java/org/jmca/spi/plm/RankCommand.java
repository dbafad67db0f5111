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
 * @param readsInput whether it gets the launcher's standard input
 * @param mergesErrors whether its standard error goes to its standard output
 */
public record RankCommand(
    int rank,
    List<String> words,
    Path workingFolder,
    Map<String, String> variables,
    Set<String> unset,
    boolean hasShim,
    boolean readsInput,
    boolean mergesErrors) {}
