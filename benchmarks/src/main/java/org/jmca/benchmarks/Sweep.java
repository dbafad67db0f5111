package org.jmca.benchmarks;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jmca.benchmarks.Contest.Contender;

/** Ping-pong over a range of sizes. */
final class Sweep {
  private static final int LARGEST = 8 << 20;

  private Sweep() {}

  /** Each library's seconds for one way, by bytes. */
  static Map<String, SortedMap<Integer, Double>> measure(
      List<Library> libraries, int samples, List<String> jmcaOptions)
      throws IOException, InterruptedException {
    Map<String, SortedMap<Integer, Double>> curves = new LinkedHashMap<>();
    List<Contender> contenders = new ArrayList<>();
    try {
      for (Library library : libraries) {
        contenders.add(
            new Contender(library, false, new Job(library, Row.Setting.SM, jmcaOptions)));
      }
      Contest contest = new Contest(samples);
      for (int bytes = Double.BYTES; bytes <= LARGEST; bytes *= 4) {
        Row row = Row.sized(Row.Setting.SM, "pingpong", bytes, "");
        for (var time : contest.run(row, contenders).times().entrySet()) {
          curves
              .computeIfAbsent(time.getKey().library().title, _ -> new TreeMap<>())
              .put(bytes, time.getValue().median());
        }
      }
    } finally {
      for (Contender contender : contenders) {
        contender.job().close();
      }
    }
    return curves;
  }
}
