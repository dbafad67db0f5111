package org.jmca.cli.run;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jmca.cli.command.CommandFailure;
import org.jmca.cli.run.Placement.Spread;
import org.jmca.spi.plm.RemoteHost;

/** Deals the ranks of a job out to its hosts, one program after the other. */
final class Mapper {
  /** A host with its slots settled. {@code mapUnits} counts what {@code --map-by ppr} names. */
  record Capacity(RemoteHost host, int slots, int maxSlots, int mapUnits) {}

  private final Placement placement;

  /** By name, since a record's hash costs a new JVM milliseconds. */
  private final Map<String, Integer> taken = new HashMap<>();

  Mapper(Placement placement) {
    this.placement = placement;
  }

  /** The number of ranks when {@code -n} gives none. */
  int defaultCount(List<Capacity> hosts) {
    int count = 0;
    for (Capacity host : hosts) {
      count = HostSlots.sum(count, placement.spread == Spread.SEQUENTIAL ? 1 : room(host));
    }
    return count;
  }

  /** The host of each of so many more ranks. */
  List<RemoteHost> deal(List<Capacity> hosts, int count) {
    List<RemoteHost> places = new ArrayList<>();
    if (placement.spread == Spread.SEQUENTIAL) {
      for (int i = 0; i < count; i++) {
        places.add(hosts.get(i % hosts.size()).host());
      }
      return places;
    }
    int[] shares = new int[hosts.size()];
    int left = count;
    if (placement.spread == Spread.BY_SLOT) {
      for (int i = 0; i < shares.length; i++) {
        shares[i] = Math.min(left, free(hosts.get(i), room(hosts.get(i))));
        left -= shares[i];
      }
    }
    left = inRounds(hosts, shares, left, Limit.SLOTS);
    left = inRounds(hosts, shares, left, Limit.MAX_SLOTS);
    if (left > 0 && !placement.passesMaxSlots) {
      throw new CommandFailure(
          count
              + " ranks are "
              + left
              + " more than the hosts' max_slots allow. Add --oversubscribe to start them all the same.");
    }
    inRounds(hosts, shares, left, Limit.NONE);
    for (int i = 0; i < shares.length; i++) {
      String name = hosts.get(i).host().name();
      taken.put(name, taken.getOrDefault(name, 0) + shares[i]);
    }
    boolean byNode =
        (placement.numbering == null ? placement.spread : placement.numbering) == Spread.BY_NODE;
    while (places.size() < count) {
      for (int i = 0; i < shares.length; i++) {
        int now = byNode ? Math.min(1, shares[i]) : shares[i];
        places.addAll(Collections.nCopies(now, hosts.get(i).host()));
        shares[i] -= now;
      }
    }
    return places;
  }

  private enum Limit {
    SLOTS,
    MAX_SLOTS,
    NONE
  }

  /** Gives one rank to each host that is under the limit, round and round. Returns those left. */
  private int inRounds(List<Capacity> hosts, int[] shares, int count, Limit limit) {
    int left = count;
    for (int before = -1; left > 0 && left != before; ) {
      before = left;
      for (int i = 0; i < shares.length && left > 0; i++) {
        Capacity host = hosts.get(i);
        int most =
            limit == Limit.SLOTS
                ? room(host)
                : limit == Limit.MAX_SLOTS ? host.maxSlots() : HostSlots.UNLIMITED;
        if (shares[i] < free(host, most)) {
          shares[i]++;
          left--;
        }
      }
    }
    return left;
  }

  private int free(Capacity host, int most) {
    return Math.max(0, most - taken.getOrDefault(host.host().name(), 0));
  }

  /** The ranks that a host takes before it is oversubscribed. */
  private int room(Capacity host) {
    return placement.ranksPerUnit() > 0
        ? (int) Math.min(host.maxSlots(), (long) placement.ranksPerUnit() * host.mapUnits())
        : Math.max(Math.min(host.slots(), 1), host.slots() / placement.coresPerRank());
  }
}
