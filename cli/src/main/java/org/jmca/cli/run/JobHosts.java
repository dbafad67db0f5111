package org.jmca.cli.run;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jmca.cli.command.Api;
import org.jmca.cli.command.CommandFailure;
import org.jmca.cli.command.Installation;
import org.jmca.cli.remote.HelperMessage;
import org.jmca.cli.remote.Helpers;
import org.jmca.cli.remote.RawText;
import org.jmca.spi.plm.PlmModule;
import org.jmca.spi.plm.RemoteHost;
import org.jmca.support.launch.LaunchProtocol;
import org.jspecify.annotations.Nullable;

/** The hosts of each program of a job, and the helpers on those that are not this machine. */
final class JobHosts implements AutoCloseable {
  private static final Duration LOGIN_LIMIT = Duration.ofMinutes(2);

  /** Variables of ours that describe this process or this host, and not the job. */
  private static final String OF_THIS_HOST =
      "JMCA_(USER_LOCALE|JAVA_HOME|LAUNCHERS_JDK|SCRIPT_API|RANK|JOB_FOLDER|JOB_SECRET|LAUNCHER_PORT|SPAWNER_REPORT)";

  private final RunLine line;
  private final Map<String, String> environment;
  private final List<List<HostSlots>> bySegment = new ArrayList<>();
  private final Map<String, RemoteHost> others = new LinkedHashMap<>();
  private final Set<String> namesOfThisMachine = new HashSet<>();
  private @Nullable Helpers helpers;

  JobHosts(RunLine line, Map<String, String> environment) throws IOException {
    this.line = line;
    this.environment = environment;
    List<HostSlots> allocation = line.threads ? List.of() : Allocation.of(environment);
    RankFile rankFile = line.placement.rankFile;
    HostList earlier = new HostList();
    for (Segment segment : line.segments) {
      // As with mpirun, a program that names no hosts has those of the one before it.
      HostList named = segment.hosts.isEmpty() && !earlier.isEmpty() ? earlier : segment.hosts;
      earlier = named;
      List<HostSlots> hosts =
          (rankFile == null ? named : named.withList(rankFile.hosts()))
              .mentions(allocation, environment);
      boolean keepsOrder = rankFile != null || line.placement.spread == Placement.Spread.SEQUENTIAL;
      bySegment.add(sortOut(keepsOrder ? hosts : HostList.merged(hosts)));
    }
  }

  boolean areAllHere() {
    return others.isEmpty();
  }

  /** Null unless {@link #useHelpers} has been called. */
  @Nullable Helpers helpers() {
    return helpers;
  }

  List<RemoteHost> others() {
    return List.copyOf(others.values());
  }

  /** Starts a helper on each host whose slots only that host knows. */
  void useHelpers(PlmModule plm, Installation installation, Path jobFolder, Duration termGrace)
      throws IOException, InterruptedException {
    Path home = line.prefix == null ? installation.home() : line.prefix;
    // It is a hint: a host that has no JDK there looks for one.
    List<String> words =
        List.of(
            "/usr/bin/env",
            "JMCA_LAUNCHERS_JDK=" + System.getProperty("java.home"),
            "/bin/sh",
            home.resolve("bin/jmca").toString(),
            "helper",
            Api.OPTION,
            line.segments.getFirst().api.name().toLowerCase(Locale.ROOT));
    Map<String, String> forwarded = new HashMap<>(environment);
    forwarded
        .keySet()
        .removeIf(name -> !name.matches("OMPI_.*|JMCA_.*|CLASSPATH") || name.matches(OF_THIS_HOST));
    if (!environment.containsKey(LaunchProtocol.REPORT_VARIABLE)) {
      forwarded.remove(LaunchProtocol.PARENT_VARIABLE); // Only a spawn has a parent.
    }
    HelperMessage.Setup setup =
        new HelperMessage.Setup(
            String.valueOf(jobFolder.getFileName()),
            RawText.of(forwarded),
            line.placement.binding().encode(),
            termGrace);
    Duration limit =
        line.timeoutSeconds > 0
            ? Duration.ofSeconds(Math.min(line.timeoutSeconds, LOGIN_LIMIT.toSeconds()))
            : LOGIN_LIMIT;
    Helpers started =
        new Helpers(
            host -> plm.startOn(host, words), installation.version(), jobFolder, setup, limit);
    helpers = started;
    started.reach(
        bySegment.stream()
            .flatMap(List::stream)
            .filter(host -> !isHere(host.host()) && needsAsking(host))
            .map(HostSlots::host)
            .distinct()
            .toList());
  }

  /** The hosts of a program, with this machine as one, whatever names it has. */
  List<Mapper.Capacity> capacities(int app) throws IOException {
    List<Mapper.Capacity> capacities = new ArrayList<>();
    int here = -1;
    for (HostSlots host : bySegment.get(app)) {
      Mapper.Capacity capacity = capacityOf(host);
      if (isHere(host.host())
          && here >= 0
          && line.placement.rankFile == null
          && line.placement.spread != Placement.Spread.SEQUENTIAL) {
        Mapper.Capacity first = capacities.get(here);
        capacities.set(
            here,
            new Mapper.Capacity(
                first.host(),
                HostSlots.sum(first.slots(), capacity.slots()),
                HostSlots.sum(first.maxSlots(), capacity.maxSlots()),
                first.mapUnits()));
      } else {
        here = isHere(host.host()) ? capacities.size() : here;
        capacities.add(capacity);
      }
    }
    return capacities;
  }

  static boolean isHere(RemoteHost host) {
    return host.name().equals(HostSlots.HERE.name());
  }

  @Override
  public void close() {
    if (helpers != null) {
      helpers.close();
    }
  }

  /** Gives this machine its one name, and each other host its one login. */
  private List<HostSlots> sortOut(List<HostSlots> hosts) throws IOException {
    List<HostSlots> sorted = new ArrayList<>();
    for (HostSlots host : hosts) {
      if (!others.containsKey(host.name())
          && (isHere(host.host())
              || namesOfThisMachine.contains(host.name())
              || host.isThisMachine(environment))) {
        namesOfThisMachine.add(host.name());
        if (!line.placement.avoidsThisHost) {
          sorted.add(new HostSlots(HostSlots.HERE, host.slots(), host.maxSlots()));
        }
      } else {
        others.putIfAbsent(host.name(), host.host());
        sorted.add(
            new HostSlots(requireNonNull(others.get(host.name())), host.slots(), host.maxSlots()));
      }
    }
    if (sorted.isEmpty()) {
      throw new CommandFailure(
          line.placement.avoidsThisHost
              ? "nolocal leaves no host; name others with --host or --hostfile"
              : "the exclusion of --host leaves no host");
    }
    return sorted;
  }

  private boolean needsAsking(HostSlots host) {
    return host.slots() == HostSlots.PER_CORE || line.placement.binding().countsMapUnits();
  }

  private Mapper.Capacity capacityOf(HostSlots host) throws IOException {
    int cores = 0;
    int mapUnits = 1;
    if (needsAsking(host)) {
      HelperMessage.Ready facts =
          isHere(host.host()) ? null : requireNonNull(helpers).of(host.host()).facts();
      cores = facts == null ? line.placement.binding().cores() : facts.cores();
      mapUnits = facts == null ? line.placement.binding().mapUnits() : facts.mapUnits();
    }
    return new Mapper.Capacity(
        host.host(),
        host.slots() == HostSlots.PER_CORE ? cores : host.slots(),
        host.maxSlots(),
        mapUnits);
  }
}
