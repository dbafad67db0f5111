package org.jmca.hook.report;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jmca.spi.hook.CallTimes;
import org.jmca.spi.hook.SwapRecord;
import org.jmca.support.launch.LaunchProtocol;
import org.jmca.support.wire.RecordCodec;

/**
 * One rank's figures so far.
 *
 * @param inventory the rank's rows of {@code jmca ctl list}, each led by the name of its section
 */
record RankReport(
    int rank,
    boolean finalized,
    CallTimes time,
    Map<String, Long> counters,
    List<List<String>> inventory,
    List<SwapRecord> swaps) {
  /** Those of the ranks that have left one, in order. */
  static List<RankReport> readAll(Path jobFolder, int size) throws IOException {
    List<RankReport> ranks = new ArrayList<>();
    for (int rank = 0; rank < size; rank++) {
      if (Files.exists(file(jobFolder, rank))) {
        ranks.add(RecordCodec.decode(Files.readAllBytes(file(jobFolder, rank)), RankReport.class));
      }
    }
    return ranks;
  }

  /** A rank that is killed meanwhile leaves its last file whole. */
  void write(Path jobFolder) throws IOException {
    Path draft = jobFolder.resolve("report-draft-" + rank);
    Files.write(draft, RecordCodec.encode(this, RankReport.class));
    Files.move(draft, file(jobFolder, rank), StandardCopyOption.ATOMIC_MOVE);
  }

  private static Path file(Path jobFolder, int rank) {
    return jobFolder.resolve(LaunchProtocol.REPORT_PREFIX + rank);
  }
}
