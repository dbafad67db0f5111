package org.jmca.cli.job;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The pairs of living ranks that cannot reach each other. One of each must go. A rank that is cut
 * off blames all others, so the reports are collected for a moment, and whoever is in most goes.
 */
final class BrokenLinks {
  static final long COLLECTING_NANOS = 1_000_000_000;

  record Culprit(RankState rank, String reason) {}

  private record Report(RankState teller, RankState blamed, String reason) {}

  private final List<Report> open = new ArrayList<>();
  private final Map<RankState, Set<RankState>> unreachable = new HashMap<>();
  private long firstReport;

  void add(RankState teller, RankState blamed, String reason, long now) {
    firstReport = open.isEmpty() ? now : firstReport;
    open.add(new Report(teller, blamed, reason));
  }

  /** The ranks to expel now. */
  List<Culprit> settle(long now) {
    if (open.isEmpty() || now - firstReport < COLLECTING_NANOS) {
      return List.of();
    }
    // A rank that has died by itself explains its broken links.
    open.removeIf(report -> !isInJob(report.teller()) || !isInJob(report.blamed()));
    for (Report report : open) {
      unreachableFrom(report.teller()).add(report.blamed());
      unreachableFrom(report.blamed()).add(report.teller());
    }
    List<Culprit> culprits = new ArrayList<>();
    while (!open.isEmpty()) {
      // Of equals the first wins, so the blamed come before the tellers.
      Culprit worst =
          Stream.concat(
                  open.stream().map(report -> new Culprit(report.blamed(), report.reason())),
                  open.stream().map(report -> new Culprit(report.teller(), report.reason())))
              .max(Comparator.comparingInt(culprit -> unreachableFrom(culprit.rank()).size()))
              .orElseThrow();
      culprits.add(worst);
      open.removeIf(report -> report.teller() == worst.rank() || report.blamed() == worst.rank());
    }
    return culprits;
  }

  private Set<RankState> unreachableFrom(RankState rank) {
    return unreachable.computeIfAbsent(rank, _ -> new HashSet<>());
  }

  private static boolean isInJob(RankState rank) {
    return rank.stage == RankState.Stage.IN_MPI;
  }
}
