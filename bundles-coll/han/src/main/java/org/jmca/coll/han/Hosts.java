package org.jmca.coll.han;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.jmca.spi.Communicator;
import org.jmca.spi.RankView;

/**
 * Where a communicator's ranks are. Hosts are numbered by their lowest rank, which is their leader.
 * Listing the ranks host by host gives each its seat.
 */
final class Hosts {
  private final int[] hostOfRank;
  private final int[] seatOfRank;
  private final int[] rankAtSeat;
  private final int[] firstSeats;
  private final boolean inRankOrder;

  Hosts(Communicator comm, RankView view) {
    int size = comm.size();
    Map<String, Integer> numbers = new HashMap<>();
    hostOfRank = new int[size];
    for (int rank = 0; rank < size; rank++) {
      String name = view.peer(comm.local().peer(rank)).host();
      numbers.putIfAbsent(name, numbers.size());
      hostOfRank[rank] = numbers.get(name);
    }
    firstSeats = new int[numbers.size() + 1];
    for (int host : hostOfRank) {
      firstSeats[host + 1]++;
    }
    for (int host = 1; host < firstSeats.length; host++) {
      firstSeats[host] += firstSeats[host - 1];
    }
    int[] free = firstSeats.clone();
    seatOfRank = new int[size];
    rankAtSeat = new int[size];
    boolean ordered = true;
    for (int rank = 0; rank < size; rank++) {
      int seat = free[hostOfRank[rank]]++;
      seatOfRank[rank] = seat;
      rankAtSeat[seat] = rank;
      ordered &= seat == rank;
    }
    inRankOrder = ordered;
  }

  /** Tells that without asking the launcher for any name. */
  static boolean areOne(Communicator comm, RankView view) {
    for (int rank = 0; rank < comm.size(); rank++) {
      if (!view.peer(comm.local().peer(rank)).sameHost()) {
        return false;
      }
    }
    return true;
  }

  int count() {
    return firstSeats.length - 1;
  }

  int of(int rank) {
    return hostOfRank[rank];
  }

  /** Whether each host has a run of consecutive ranks. */
  boolean areInRankOrder() {
    return inRankOrder;
  }

  int seat(int rank) {
    return seatOfRank[rank];
  }

  int rankAt(int seat) {
    return rankAtSeat[seat];
  }

  /** Each host's first seat, and then the number of seats. The caller must not change it. */
  int[] firstSeats() {
    return firstSeats;
  }

  /** A rank's place among those of its host. */
  int localRank(int rank) {
    return seatOfRank[rank] - firstSeats[hostOfRank[rank]];
  }

  int leaderOf(int rank) {
    return rankAtSeat[firstSeats[hostOfRank[rank]]];
  }

  int[] ranksOn(int host) {
    return Arrays.copyOfRange(rankAtSeat, firstSeats[host], firstSeats[host + 1]);
  }

  int[] leaders() {
    return IntStream.range(0, count()).map(host -> rankAtSeat[firstSeats[host]]).toArray();
  }
}
