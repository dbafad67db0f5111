package org.jmca.hook.report;

import static java.util.Comparator.comparingDouble;
import static java.util.Comparator.comparingLong;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jmca.spi.hook.CallTimes;

/** Where the ranks' time went. */
final class Times {
  private static final int SITES_SHOWN = 15;
  private static final int RANKS_SHOWN = 8;
  private static final int MOST_LABELS = 16;

  /** One site, over all ranks. */
  private static final class Cost {
    private final CallTimes.Site site;
    private long total;
    private long most;
    private int slowest;

    Cost(CallTimes.Site site) {
      this.site = site;
    }

    void add(int rank, long nanos) {
      total += nanos;
      if (nanos > most) {
        most = nanos;
        slowest = rank;
      }
    }
  }

  private Times() {}

  static Html ofRanks(Run run) {
    long longest = run.max(rank -> rank.time().elapsed());
    int labelEvery = Integer.highestOneBit(2 * Math.ceilDiv(run.size(), MOST_LABELS) - 1);
    List<Html> columns = new ArrayList<>();
    for (RankReport rank : run.ranks()) {
      columns.add(
          Html.of(
              "<div title=\"rank %s: %s in MPI, %s computing\">"
                  + "<i class=\"mpi\" style=\"height:%s\"></i>"
                  + "<i class=\"computing\" style=\"height:%s\"></i><b>%s</b></div>\n",
              rank.rank(),
              Units.time(rank.time().inMpi()),
              Units.time(computing(rank)),
              Units.share(rank.time().inMpi(), longest),
              Units.share(computing(rank), longest),
              rank.rank() % labelEvery == 0 ? rank.rank() : ""));
    }
    return Html.of(
        "<p class=\"note\"><i class=\"key computing\"></i>computing <i class=\"key mpi\"></i>in MPI."
            + " One column for each rank; the full height is %s.</p>"
            + "<div id=\"ranks\" class=\"%s\">%s</div>%s",
        Units.time(longest), run.size() > 64 ? "dense" : "", columns, extremes(run));
  }

  static Html ofSites(Run run) {
    Map<List<String>, Cost> costs = new HashMap<>();
    for (RankReport rank : run.ranks()) {
      for (CallTimes.Site site : rank.time().sites()) {
        costs
            .computeIfAbsent(List.of(site.call(), site.place()), _ -> new Cost(site))
            .add(rank.rank(), site.nanos());
      }
    }
    if (costs.isEmpty()) {
      return Html.note("No call took long enough to be seen.");
    }
    long inMpi = run.sum(rank -> rank.time().inMpi());
    List<List<Object>> rows =
        costs.values().stream()
            .sorted(comparingLong(cost -> -cost.total))
            .limit(SITES_SHOWN)
            .map(
                cost ->
                    List.<Object>of(
                        cost.site.call(),
                        Html.of("<code>%s</code>", cost.site.place()),
                        Units.time(cost.total),
                        "rank " + cost.slowest + ": " + Units.time(cost.most),
                        Units.share(cost.total, inMpi),
                        Html.bar("mpi", cost.total, inMpi)))
            .toList();
    return Html.of(
        "%s%s",
        Html.table("sites", List.of("Call", "Place", "#All ranks", "#Most in", "#Share", ""), rows),
        Html.note(
            rows.size()
                + " of "
                + costs.size()
                + " sites. Shares are of the time in MPI, and are sampled."));
  }

  /** The ranks that wait least are those that the others wait for. */
  private static Html extremes(Run run) {
    List<RankReport> ranks = new ArrayList<>(run.ranks());
    Html note = Html.NOTHING;
    if (ranks.size() > RANKS_SHOWN) {
      ranks.sort(comparingDouble(rank -> (double) rank.time().inMpi() / rank.time().elapsed()));
      ranks.subList(RANKS_SHOWN / 2, ranks.size() - RANKS_SHOWN / 2).clear();
      note = Html.note("The ranks with the least and the most of their time in MPI.");
    }
    List<List<Object>> rows = new ArrayList<>();
    for (RankReport rank : ranks) {
      rows.add(
          List.of(
              rank.rank(),
              Units.time(computing(rank)),
              Units.time(rank.time().inMpi()),
              Units.share(rank.time().inMpi(), rank.time().elapsed())));
    }
    return Html.of(
        "%s%s",
        Html.table("times", List.of("Rank", "#Computing", "#In MPI", "#Share in MPI"), rows), note);
  }

  private static long computing(RankReport rank) {
    return rank.time().elapsed() - rank.time().inMpi();
  }
}
