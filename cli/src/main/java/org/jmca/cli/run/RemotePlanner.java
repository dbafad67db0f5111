package org.jmca.cli.run;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jmca.cli.command.Installation;
import org.jmca.cli.job.JobPlan;
import org.jmca.cli.remote.HelperMessage;
import org.jmca.cli.remote.Helpers;
import org.jmca.cli.remote.RawText;
import org.jmca.spi.plm.RemoteHost;
import org.jmca.support.linux.Hosts;
import org.jmca.support.wire.RecordCodec;

/** Hands each other host its part of a job. */
final class RemotePlanner {
  private final RunLine line;
  private final Installation installation;
  private final Map<String, String> environment;
  private final Helpers helpers;
  private final JobPlan.Place[] places;
  private final int[] apps;

  RemotePlanner(
      RunLine line,
      Installation installation,
      Map<String, String> environment,
      Helpers helpers,
      int size) {
    this.line = line;
    this.installation = installation;
    this.environment = environment;
    this.helpers = helpers;
    places = new JobPlan.Place[size];
    apps = new int[size];
  }

  /**
   * Returns once all are ready to start their ranks, with what they have to tell the user.
   *
   * @param seats by the name of their host
   */
  List<String> prepare(
      Collection<RemoteHost> hosts, Map<String, List<Seat>> seats, Map<String, String> shared)
      throws IOException, InterruptedException {
    List<HostOrder.Program> programs = new ArrayList<>();
    for (Segment segment : line.segments) {
      programs.add(HostOrder.of(segment, installation, environment));
    }
    helpers.reach(hosts.stream().filter(host -> !JobHosts.isHere(host)).toList());
    boolean needsToolRelay = !seats.containsKey(HostSlots.HERE.name());
    Set<String> names = new HashSet<>(needsToolRelay ? List.of() : List.of(Hosts.localName()));
    for (RemoteHost host : hosts) {
      List<Seat> own = requireNonNull(seats.get(host.name()));
      List<Integer> ranks = own.stream().map(Seat::rank).toList();
      JobPlan.Place place =
          new JobPlan.Place(Hosts.localName(), false, helpers.jobFolder().toString(), ranks);
      if (!JobHosts.isHere(host)) {
        HelperMessage.Ready facts = helpers.of(host).facts();
        // Ranks tell hosts apart by name, and containers may all have the same.
        String name = names.add(facts.hostName()) ? facts.hostName() : host.name();
        place = new JobPlan.Place(name, true, facts.folder(), ranks);
        HostOrder order =
            new HostOrder(places.length, RawText.of(shared), programs, own, line.showMap);
        helpers.prepare(
            host,
            ranks,
            new HelperMessage.Prepare(RecordCodec.encode(order, HostOrder.class), needsToolRelay));
        needsToolRelay = false;
      }
      for (Seat seat : own) {
        places[seat.rank()] = place;
        apps[seat.rank()] = seat.app();
      }
    }
    return helpers.awaitPrepared();
  }

  List<JobPlan.Place> places() {
    return List.of(places);
  }

  /** All ranks, given those of this machine. */
  List<JobPlan.Rank> among(List<JobPlan.Rank> local) {
    Iterator<JobPlan.Rank> next = local.iterator();
    return IntStream.range(0, places.length)
        .mapToObj(
            rank -> places[rank].isRemote() ? JobPlan.Rank.elsewhere(apps[rank]) : next.next())
        .toList();
  }
}
