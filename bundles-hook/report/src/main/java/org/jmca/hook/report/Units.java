package org.jmca.hook.report;

import java.util.List;
import java.util.Locale;

/** Figures as the page writes them, in any locale. */
final class Units {
  private static final List<String> BYTES = List.of("B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB");

  private Units() {}

  static String count(long count) {
    return String.format(Locale.ROOT, "%,d", count);
  }

  static String share(long part, long whole) {
    return String.format(Locale.ROOT, "%.1f%%", whole == 0 ? 0 : 100.0 * part / whole);
  }

  static String time(long nanos) {
    return nanos < 1_000_000_000
        ? String.format(Locale.ROOT, nanos < 10_000_000 ? "%.2f ms" : "%.0f ms", nanos / 1e6)
        : String.format(Locale.ROOT, "%,.2f s", nanos / 1e9);
  }

  static String bytes(long bytes) {
    int unit = (Long.SIZE - 1 - Long.numberOfLeadingZeros(bytes | 1)) / 10;
    String amount = String.format(Locale.ROOT, "%.1f", bytes / Math.pow(1024, unit));
    return amount.replace(".0", "") + " " + BYTES.get(unit);
  }
}
