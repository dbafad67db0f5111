package org.jmca.hook.report;

import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jmca.spi.hook.SwapRecord;
import org.jmca.support.launch.RankSet;

/** What the ranks chose and changed, with the rows that they have in common merged. */
final class Choices {
  private static final int MOST_ROWS = 200;
  private static final String MONITORING = "pml/monitoring";
  private static final String SELECTIONS = "Other selections";

  private Choices() {}

  static Html swaps(Run run) {
    Map<Long, SwapRecord> longest = new TreeMap<>();
    for (RankReport rank : run.ranks()) {
      for (SwapRecord swap : rank.swaps()) {
        longest.merge(swap.number(), swap, (a, b) -> a.pause().compareTo(b.pause()) < 0 ? b : a);
      }
    }
    List<List<Object>> rows = new ArrayList<>();
    for (SwapRecord swap : longest.values()) {
      rows.add(
          List.of(
              swap.number(),
              swap.end().truncatedTo(ChronoUnit.SECONDS),
              swap.order(),
              swap.committed() ? swap.outcome() : "Refused: " + swap.outcome(),
              Units.time(swap.pause().toNanos())));
    }
    return rows.isEmpty()
        ? Html.note("Nothing was changed while the job ran.")
        : Html.table(
            "swaps", List.of("Number", "When", "Order", "Outcome", "#Longest pause"), rows);
  }

  static Html components(Run run) {
    return Html.of(
        "%s<h3>Transports</h3>%s<h3>Collectives</h3>%s<h3>Other frameworks</h3>%s"
            + "<details><summary>Every installed component</summary>%s</details>",
        Html.note("As they were at the end of the run."),
        // Each rank has other peers, so naming them would keep the rows from merging.
        table(run, "transports", "Peers", 2, "Component", "Why"),
        table(run, "collectives", "Communicators", 1, "Communicator", "Component", "Why"),
        table(run, "selections", SELECTIONS, 1, "For", "Component", "Why"),
        table(run, "installed", "Components", 1, "Component", "Version", "State", "Detail"));
  }

  static boolean monitoringWasOff(Run run) {
    for (RankReport rank : run.ranks()) {
      if (rank.counters().getOrDefault("pml_monitoring_modules", 0L) == 0) {
        return true;
      }
      for (SwapRecord swap : rank.swaps()) {
        if (swap.committed()
            && (swap.order().contains("pml_monitoring_enable")
                || swap.outcome().contains("stopped " + MONITORING))) {
          return true;
        }
      }
    }
    return false;
  }

  private static Html table(Run run, String id, String section, int firstCell, String... titles) {
    Map<List<String>, RankSet> merged = new LinkedHashMap<>();
    for (RankReport rank : run.ranks()) {
      for (List<String> row : rank.inventory()) {
        if (row.getFirst().equals(section)) {
          List<String> cells = row.subList(firstCell, row.size());
          merged.computeIfAbsent(cells, _ -> new RankSet()).add(rank.rank());
        }
      }
    }
    if (merged.isEmpty()) {
      return Html.note("None is known to have been in use.");
    }
    List<String> headings = new ArrayList<>(List.of(titles));
    headings.add("On");
    List<List<String>> rows = new ArrayList<>();
    merged.forEach(
        (cells, ranks) -> {
          List<String> row = new ArrayList<>(cells);
          row.add(ranks.size() == run.size() ? "all ranks" : ranks.toString().replace(",", ", "));
          rows.add(row);
        });
    int left = rows.size() - MOST_ROWS;
    return Html.of(
        "%s%s",
        Html.table(id, headings, rows.subList(0, Math.min(rows.size(), MOST_ROWS))),
        left > 0 ? Html.note("And " + left + " more rows.") : Html.NOTHING);
  }
}
