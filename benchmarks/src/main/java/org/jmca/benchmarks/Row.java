package org.jmca.benchmarks;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** One line of the table: a measure of the workers', on a size, in a setting. */
record Row(Setting setting, String measure, int bytes, String title) {
  /** How the ranks are placed and connected. Each needs jobs of its own. */
  enum Setting {
    SM(2),
    TCP(2),
    OFI_TCP(2),
    OFI_SHM(2),
    CROWD(8);

    final int ranks;

    Setting(int ranks) {
      this.ranks = ranks;
    }

    /** That of libfabric, or empty. */
    String provider() {
      return this == OFI_TCP ? "tcp;ofi_rxm" : this == OFI_SHM ? "shm" : "";
    }
  }

  private static final int KIB = 1024;
  private static final int MIB = 1024 * KIB;

  static List<Row> all() {
    List<Row> rows = new ArrayList<>();
    for (int bytes : new int[] {8, KIB, 64 * KIB, MIB}) {
      rows.add(sized(Setting.SM, "pingpong", bytes, "Ping-pong, one way"));
    }
    rows.add(sized(Setting.SM, "stream", MIB, "Stream of non-blocking sends"));
    rows.add(sized(Setting.SM, "stream", 8, "Stream of non-blocking sends"));
    rows.add(sized(Setting.SM, "burst", 8, "Stream of blocking sends"));
    rows.add(new Row(Setting.SM, "unexpected", 8, "10,000 unexpected, received in reverse"));
    rows.add(new Row(Setting.SM, "column", 0, "Column of a 1024 × 1024 matrix"));
    rows.add(new Row(Setting.SM, "barrier", 0, "Barrier"));
    for (String collective : List.of("bcast", "allReduce", "allGather", "allToAll")) {
      for (int bytes : new int[] {8, 64 * KIB, 4 * MIB}) {
        rows.add(sized(Setting.SM, lowerCase(collective), bytes, collective));
      }
    }
    rows.add(new Row(Setting.SM, "heat", 0, "Heat solver, one step of 512 × 512"));
    rows.add(new Row(Setting.SM, "plate", 0, "The solver's loops, with no MPI"));
    rows.add(sized(Setting.SM, "writeall", 256 * MIB, "Collective write in pieces of 64 B"));
    for (int bytes : new int[] {8, MIB}) {
      rows.add(sized(Setting.SM, "put", bytes, "put and flush"));
      rows.add(sized(Setting.SM, "get", bytes, "get and flush"));
    }
    rows.add(sized(Setting.SM, "fetchandop", 8, "fetchAndOp and flush"));
    rows.add(sized(Setting.TCP, "pingpong", 8, "TCP ping-pong, one way"));
    rows.add(sized(Setting.TCP, "stream", MIB, "TCP stream of non-blocking sends"));
    for (Setting setting : List.of(Setting.OFI_TCP, Setting.OFI_SHM)) {
      rows.add(sized(setting, "pingpong", 8, setting.provider() + ", ping-pong, one way"));
      rows.add(sized(setting, "pingpong", MIB, setting.provider() + ", ping-pong, one way"));
      rows.add(
          sized(setting, "stream", MIB, setting.provider() + ", stream of non-blocking sends"));
    }
    rows.add(new Row(Setting.CROWD, "barrier", 0, "Barrier, 8 ranks"));
    return rows;
  }

  /** Such as {@code sm/pingpong/8}. */
  String id() {
    return lowerCase(setting.name()) + "/" + measure + "/" + bytes;
  }

  static Row sized(Setting setting, String measure, int bytes, String title) {
    String size =
        bytes >= MIB ? bytes / MIB + " MiB" : bytes >= KIB ? bytes / KIB + " KiB" : bytes + " B";
    return new Row(setting, measure, bytes, title + ", " + size);
  }

  private static String lowerCase(String word) {
    return word.toLowerCase(Locale.ROOT);
  }
}
