package org.jmca.support.launch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jmca.support.linux.Hosts;

/**
 * Decides when Init stops waiting for the other ranks. Hydra and Open MPI let it wait for ever for
 * one that has exited with status 0, so this looks at which of their children are left.
 */
public final class InitWatchdog {
  /** Ranks other than the first wait this much longer, so that one reports for all. */
  private static final int FIRST_REPORT_SECONDS = 5;

  /**
   * The parent of a host's ranks, the variable with their number, and that with each one's rank.
   */
  public enum Daemon {
    HYDRA(".*pmi_proxy", "MPI_LOCALNRANKS", "PMI_RANK|PMI_ID"),
    OPEN_MPI(".*/(orterun|orted|prterun|prted|prte)", "OMPI_COMM_WORLD_LOCAL_SIZE", "PMIX_RANK");

    private final String command;
    private final String localSize;
    private final Pattern rank;

    Daemon(String command, String localSize, String rank) {
      this.command = command;
      this.localSize = localSize;
      this.rank = Pattern.compile("(?:^|\0)(?:" + rank + ")=(\\d{1,9})\0");
    }
  }

  private final Daemon daemon;
  private final String localSize;
  private final int rank;
  private final int size;
  private final int limitSeconds;
  private Optional<String> lastMissed = Optional.empty();
  private long waited;

  /** A limit of 0 is none. */
  public InitWatchdog(
      Daemon daemon, Map<String, String> environment, int rank, int size, int limitSeconds) {
    this.daemon = daemon;
    this.localSize = environment.getOrDefault(daemon.localSize, "");
    this.rank = rank;
    this.size = size;
    this.limitSeconds = limitSeconds;
  }

  /** Call it after each second of waiting. Returns why to give up, having printed that. */
  public Optional<String> afterOneMoreSecond() {
    waited++;
    Optional<String> missed = missing();
    Optional<String> reason = Optional.empty();
    // Twice, as the daemon may have been about to start that rank.
    if (missed.isPresent() && missed.equals(lastMissed)) {
      reason = Optional.of(missed.get() + " exited without calling Init");
    } else if (limitSeconds > 0
        && waited - (rank == 0 ? 0 : FIRST_REPORT_SECONDS) >= limitSeconds) {
      reason = Optional.of("not every rank called Init in " + limitSeconds + " s (init_timeout)");
    }
    lastMissed = missed;
    reason.ifPresent(why -> System.err.println("jmca: on " + Hosts.localName() + ", " + why));
    return reason;
  }

  /** Names a rank of this host that has ended, but only to the lowest of those that are left. */
  private Optional<String> missing() {
    if (!procShowsOwnPids()) {
      return Optional.empty();
    }
    Optional<ProcessHandle> parent = ProcessHandle.current().parent();
    while (parent.isPresent()
        && !parent.get().info().command().orElse("").matches(daemon.command)) {
      parent = parent.get().parent();
    }
    if (localSize.isEmpty() || parent.isEmpty()) {
      return Optional.empty();
    }
    NavigableSet<Integer> alive = new TreeSet<>();
    for (ProcessHandle child : parent.get().children().toList()) {
      Optional<Integer> its = rankOf(child);
      its.ifPresent(alive::add);
      if (its.isEmpty() && child.info().command().isPresent()) {
        return Optional.empty(); // It runs, and may be a rank that has changed its environment.
      }
    }
    if (alive.isEmpty() || alive.first() != rank || localSize.equals("" + alive.size())) {
      return Optional.empty();
    }
    if (!localSize.equals("" + size)) {
      return Optional.of("a rank of this host");
    }
    return IntStream.range(0, size)
        .filter(other -> !alive.contains(other))
        .mapToObj(other -> "rank " + other)
        .findFirst();
  }

  /** In a PID namespace that has kept the host's {@code /proc}, our id is a stranger's there. */
  private static boolean procShowsOwnPids() {
    try {
      return Files.readSymbolicLink(Path.of("/proc/self"))
          .endsWith(Long.toString(ProcessHandle.current().pid()));
    } catch (IOException _) {
      return false;
    }
  }

  private Optional<Integer> rankOf(ProcessHandle process) {
    try {
      Path variables = Path.of("/proc/" + process.pid() + "/environ");
      Matcher found = daemon.rank.matcher(Files.readString(variables, ISO_8859_1));
      return found.find() ? Optional.of(Integer.valueOf(found.group(1))) : Optional.empty();
    } catch (IOException _) {
      return Optional.empty();
    }
  }
}
