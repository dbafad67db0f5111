package org.jmca.runtime.swap;

import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jmca.runtime.control.Reply;
import org.jmca.spi.hook.SwapRecord;
import org.jmca.spi.ptl.JobInfo;
import org.jmca.support.launch.RankSet;

/** The text of {@code jmca ctl list}: every rank's {@link Inventory}, with equal rows merged. */
final class Listing {
  private static final int CHANGES_SHOWN = 10;
  private static final String SILENT = "No answer";

  private Listing() {}

  static String of(JobInfo job, List<Reply<Inventory.Rows>> inventories, List<SwapRecord> history) {
    Map<List<String>, RankSet> rows = new LinkedHashMap<>();
    for (Reply<Inventory.Rows> reply : inventories) {
      String refusal = reply.refusal();
      List<List<String>> own =
          refusal == null ? reply.orThrow().all() : List.of(List.of(SILENT, refusal));
      own.forEach(row -> rows.computeIfAbsent(row, _ -> new RankSet()).add(reply.rank()));
    }
    StringBuilder text = new StringBuilder("Job " + job.name() + ", of size " + job.size() + "\n");
    for (String section :
        List.of(
            SILENT,
            Inventory.COMPONENTS,
            Inventory.PEERS,
            Inventory.COMMUNICATORS,
            Inventory.OTHERS)) {
      List<List<String>> table = new ArrayList<>();
      rows.forEach(
          (row, ranks) -> {
            if (row.getFirst().equals(section)) {
              List<String> cells = new ArrayList<>(row.subList(1, row.size()));
              cells.add(section.equals(Inventory.PEERS) ? 0 : cells.size() - 1, ranks.toString());
              table.add(cells);
            }
          });
      if (section.equals(Inventory.COMPONENTS)) {
        table.sort(Comparator.comparing(List::getFirst));
      }
      append(text, section, table);
    }
    append(
        text,
        "Latest changes",
        history.stream()
            .skip(Math.max(0, history.size() - CHANGES_SHOWN))
            .map(
                swap ->
                    List.of(
                        Long.toString(swap.number()),
                        swap.end().truncatedTo(ChronoUnit.SECONDS).toString(),
                        swap.committed() ? swap.outcome() : swap.order() + ": " + swap.outcome()))
            .toList());
    return text.toString();
  }

  private static void append(StringBuilder text, String title, List<List<String>> table) {
    if (table.isEmpty()) {
      return;
    }
    int[] widths = new int[table.getFirst().size() - 1];
    for (List<String> row : table) {
      Arrays.setAll(widths, column -> Math.max(widths[column], row.get(column).length()));
    }
    text.append('\n').append(title).append('\n');
    for (List<String> row : table) {
      for (int column = 0; column < widths.length; column++) {
        String cell = row.get(column);
        text.append("  ").append(cell).append(" ".repeat(widths[column] - cell.length()));
      }
      text.append("  ").append(row.getLast().replaceAll("\\s*\\R\\s*", " ")).append('\n');
    }
  }
}
