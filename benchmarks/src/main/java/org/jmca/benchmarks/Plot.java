package org.jmca.benchmarks;

import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.function.DoubleBinaryOperator;

/** Latency and bandwidth against size, side by side on logarithmic axes, as SVG. */
final class Plot {
  private static final List<String> COLOURS =
      List.of("#d55e00", "#0072b2", "#56b4e9", "#009e73", "#cc79a7");
  private static final List<String> SIZES =
      List.of("8 B", "128 B", "2 KiB", "32 KiB", "512 KiB", "8 MiB");
  private static final int WIDTH = 360;
  private static final int HEIGHT = 260;
  private static final int TOP = 60;

  private final StringBuilder svg = new StringBuilder();
  private final Map<String, SortedMap<Integer, Double>> curves;

  private Plot(Map<String, SortedMap<Integer, Double>> curves) {
    this.curves = curves;
  }

  /** Draws each library's seconds by bytes. */
  static String of(Map<String, SortedMap<Integer, Double>> curves) {
    Plot plot = new Plot(curves);
    plot.add(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 880 350' font-family='sans-serif' font-size='12'>");
    plot.add("<rect width='880' height='350' fill='white'/>");
    plot.legend();
    plot.panel(55, "One way, µs", -1, 4, (_, seconds) -> seconds * 1e6);
    plot.panel(490, "Bandwidth, GB/s", -2, 2, (bytes, seconds) -> bytes / seconds / 1e9);
    return plot.svg + "</svg>\n";
  }

  private void legend() {
    int index = 0;
    for (String title : curves.keySet()) {
      int x = 55 + 200 * index;
      add("<path d='M%d 16h20' stroke='%s' stroke-width='3'/>".formatted(x, COLOURS.get(index++)));
      add("<text x='%d' y='20'>%s</text>".formatted(x + 26, title));
    }
  }

  /** The vertical axis runs between two powers of ten. */
  private void panel(int left, String title, int lowest, int highest, DoubleBinaryOperator value) {
    add("<text x='%d' y='%d' font-weight='bold'>%s</text>".formatted(left, TOP - 12, title));
    double decade = (double) HEIGHT / (highest - lowest);
    for (int power = lowest; power <= highest; power++) {
      double y = TOP + (highest - power) * decade;
      String label = String.format("%." + Math.max(0, -power) + "f", Math.pow(10, power));
      add("<path d='M%d %.1fh%d' stroke='#ddd'/>".formatted(left, y, WIDTH));
      add("<text x='%d' y='%.1f' text-anchor='end'>%s</text>".formatted(left - 6, y + 4, label));
    }
    for (int tick = 0; tick < SIZES.size(); tick++) {
      double x = left + across(8 << (4 * tick));
      add(
          "<text x='%.1f' y='%d' text-anchor='middle'>%s</text>"
              .formatted(x, TOP + HEIGHT + 18, SIZES.get(tick)));
    }
    int index = 0;
    for (SortedMap<Integer, Double> curve : curves.values()) {
      StringBuilder points = new StringBuilder();
      curve.forEach(
          (bytes, seconds) -> {
            double y = TOP + (highest - Math.log10(value.applyAsDouble(bytes, seconds))) * decade;
            points.append("%.1f,%.1f ".formatted(left + across(bytes), y));
          });
      add(
          "<polyline points='%s' fill='none' stroke='%s' stroke-width='2'/>"
              .formatted(points, COLOURS.get(index++)));
    }
  }

  private static double across(int bytes) {
    return WIDTH * (Integer.numberOfTrailingZeros(bytes) - 3) / 20.0;
  }

  private void add(String element) {
    svg.append(element).append('\n');
  }
}
