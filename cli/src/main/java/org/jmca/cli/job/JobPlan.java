package org.jmca.cli.job;

import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jmca.spi.plm.RankCommand;
import org.jmca.support.launch.LaunchProtocol;
import org.jspecify.annotations.Nullable;

/**
 * Everything about a job that is settled before it starts.
 *
 * @param name what the user called it, if anything
 * @param stdinRank the rank that reads standard input, or {@link #NO_RANK} or {@link #EVERY_RANK}
 * @param timeoutSeconds 0 for no limit
 * @param places by rank; empty if all run on this machine
 * @param termGrace how long ranks have for their shutdown hooks, between SIGTERM and SIGKILL
 */
public record JobPlan(
    @Nullable String name,
    List<Rank> ranks,
    int universeSize,
    int stdinRank,
    int timeoutSeconds,
    boolean stacksOnTimeout,
    OutputStyle output,
    List<Place> places,
    Duration termGrace) {
  public static final int NO_RANK = -1;
  public static final int EVERY_RANK = -2;

  /** A host with its ranks, and the job's folder there. */
  public record Place(String host, boolean isRemote, String folder, List<Integer> ranks) {}

  /** How the ranks of one host find their launcher. */
  public record Link(int port, String secret, Path folder) {
    public Map<String, String> variablesOf(int rank) {
      return Map.of(
          LaunchProtocol.PORT_VARIABLE, Integer.toString(port),
          LaunchProtocol.SECRET_VARIABLE, secret,
          LaunchProtocol.FOLDER_VARIABLE, folder.toString(),
          LaunchProtocol.RANK_VARIABLE, Integer.toString(rank));
    }
  }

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
      boolean hasShim) {
    /** A rank that the helper on its host has planned. */
    public static Rank elsewhere(int appNumber) {
      return new Rank(appNumber, List.of(), Path.of(""), Map.of(), Set.of(), false);
    }

    /** With the variables by which it finds its launcher. */
    public RankCommand toCommand(
        int rank, Map<String, String> link, RankCommand.Input input, boolean mergesErrors) {
      Map<String, String> all = new HashMap<>(variables);
      all.putAll(link);
      Set<String> lost = new HashSet<>(unset);
      lost.add(SpawnerLink.variableToUnset());
      return new RankCommand(rank, command, workingFolder, all, lost, hasShim, input, mergesErrors);
    }
  }
}
