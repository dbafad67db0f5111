package org.jmca.hook.report;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The heat map and the sizes, from the counters of {@code pml/monitoring}. */
final class Traffic {
  /** Past this many ranks, a cell is a block of them. */
  private static final int MOST_ROWS = 256;

  private static final Pattern COUNTER =
      Pattern.compile("pml_monitoring_(coll_)?(messages_to|bytes_to|size)_(\\d+|other_jobs)");

  private static final String MAP =
      """
      <p class="controls">
      <select id="measure" aria-label="Measure">
      <option value="1">Bytes</option><option value="0">Messages</option></select>
      <select id="kind" aria-label="Kind of traffic"><option value="0,2">All messages</option>
      <option value="0">Point to point</option><option value="2">Of collectives</option></select>
      <span id="legend"><span id="least"></span><i></i><span id="most"></span></span></p>
      <div id="plot"><span class="across">to rank</span><span class="down">from rank</span>
      <div id="columns"></div><div id="rows"></div>
      <canvas id="map" role="img" aria-label="Heat map of traffic" data-size="%s" data-block="%s"
        data-cells="%s"></canvas></div>
      <p id="readout">Point at a cell for its figures. Colours are on a log scale.</p>
      <noscript><p>The heat map needs JavaScript.</p></noscript>
      %s
      """;

  private final Run run;
  private final int block;
  private final int rows;
  // Row, column, and then messages and bytes, of the program and of collectives.
  private final Map<Integer, long[]> cells = new TreeMap<>();
  // By least size: the program's messages, and those of collectives.
  private final Map<Long, long[]> sizes = new TreeMap<>();
  private long messages;
  private long bytes;
  private long toOtherJobs;

  Traffic(Run run) {
    this.run = run;
    block = Math.ceilDiv(run.size(), MOST_ROWS);
    rows = Math.ceilDiv(run.size(), block);
    for (RankReport rank : run.ranks()) {
      rank.counters().forEach((name, value) -> add(rank.rank(), COUNTER.matcher(name), value));
    }
  }

  long messages() {
    return messages;
  }

  long bytes() {
    return bytes;
  }

  Html map() {
    List<String> data = cells.values().stream().map(Arrays::toString).toList();
    return Html.of(MAP, run.size(), block, data.toString().replace(" ", ""), omissions());
  }

  Html sizes() {
    if (sizes.isEmpty()) {
      return Html.note("No message was counted.");
    }
    long most = sizes.values().stream().mapToLong(both -> both[0] + both[1]).max().orElse(0);
    List<List<Object>> table = new ArrayList<>();
    sizes.forEach(
        (least, both) ->
            table.add(
                List.of(
                    least < 2 ? Units.bytes(least) : range(least),
                    Units.count(both[0]),
                    Units.count(both[1]),
                    List.of(Html.bar("program", both[0], most), Html.bar("coll", both[1], most)))));
    return Html.of(
        "%s<p class=\"note\"><i class=\"key program\"></i>point to point"
            + " <i class=\"key coll\"></i>of collectives</p>",
        Html.table("sizes", List.of("Size", "#Point to point", "#Of collectives", ""), table));
  }

  private static String range(long least) {
    return Units.bytes(least) + " to under " + Units.bytes(2 * least);
  }

  private void add(int from, Matcher counter, long value) {
    if (!counter.matches()) {
      return;
    }
    int kind = counter.group(1) == null ? 0 : 1;
    String subject = counter.group(3);
    if (counter.group(2).equals("size")) {
      sizes.computeIfAbsent(Long.parseLong(subject), _ -> new long[2])[kind] += value;
      return;
    }
    boolean isBytes = counter.group(2).equals("bytes_to");
    bytes += isBytes ? value : 0;
    messages += isBytes ? 0 : value;
    if (subject.equals("other_jobs")) {
      toOtherJobs += isBytes ? value : 0;
      return;
    }
    int row = from / block;
    int column = Integer.parseInt(subject) / block;
    long[] cell =
        cells.computeIfAbsent(row * rows + column, _ -> new long[] {row, column, 0, 0, 0, 0});
    cell[2 + 2 * kind + (isBytes ? 1 : 0)] += value;
  }

  /** Data that moved as no message must not look as if it had not moved. */
  private List<Html> omissions() {
    List<String> notes = new ArrayList<>();
    long shared = run.counted("coll_sm_calls");
    if (shared != 0) {
      notes.add(
          "Not in the map or the sizes: "
              + Units.count(shared)
              + " collective calls, summed over ranks, that coll/sm served in shared memory with no"
              + " messages. Their time counts. With --mca coll ^sm they are sent as messages.");
    }
    if (run.counted("osc_base_windows") != 0) {
      notes.add(
          "Not in the map or the sizes: one-sided accesses to this job's windows. Their time"
              + " counts.");
    }
    if (toOtherJobs != 0) {
      notes.add("Not in the map: " + Units.bytes(toOtherJobs) + " sent to other jobs.");
    }
    if (Choices.monitoringWasOff(run)) {
      notes.add("pml/monitoring was off for some or all of the run, so messages may be missing.");
    }
    return notes.stream().map(note -> Html.of("<p class=\"omission\">%s</p>", note)).toList();
  }
}
