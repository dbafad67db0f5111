package org.jmca.runtime.report;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jmca.runtime.control.Message;
import org.jmca.runtime.progress.CallClock;
import org.jmca.runtime.swap.SwapRecord;
import org.jmca.support.CallSite;

/**
 * One rank's figures so far. Its file is a {@link Message}:
 *
 * <pre>
 * | rank | finalized | elapsed | in MPI | sites | counters | inventory | swaps |
 * site:    | call | file | line | nanoseconds |
 * counter: | name | value |
 * swap:    | number | end | order | committed | outcome | pause |
 * </pre>
 *
 * @param inventory the rank's rows of {@code jmca ctl list}, each led by the name of its section
 */
public record RankReport(
    int rank,
    boolean finalized,
    CallClock.Reading time,
    Map<String, Long> counters,
    List<List<String>> inventory,
    List<SwapRecord> swaps) {

  public static Path file(Path jobFolder, int rank) {
    return jobFolder.resolve("report-" + rank);
  }

  public static RankReport read(Path file) throws IOException {
    Message in = Message.decode(Files.readAllBytes(file));
    Map<CallSite, Long> sites = new HashMap<>();
    for (Message site : in.message(4).messages()) {
      sites.put(new CallSite(site.text(0), site.text(1), site.integer(2)), site.number(3));
    }
    Map<String, Long> counters = new HashMap<>();
    in.message(5).messages().forEach(counter -> counters.put(counter.text(0), counter.number(1)));
    return new RankReport(
        in.integer(0),
        Boolean.parseBoolean(in.text(1)),
        new CallClock.Reading(in.number(2), in.number(3), sites),
        counters,
        in.message(6).messages().stream().map(Message::texts).toList(),
        in.message(7).messages().stream().map(RankReport::decodeSwap).toList());
  }

  /** A rank that is killed meanwhile leaves its last file whole. */
  void write(Path jobFolder) throws IOException {
    List<Message> sites = new ArrayList<>();
    time.sites()
        .forEach((at, nanos) -> sites.add(Message.of(at.call(), at.file(), at.line(), nanos)));
    List<Message> counts = new ArrayList<>();
    counters.forEach((name, value) -> counts.add(Message.of(name, value)));
    Message out =
        Message.of(
            rank,
            finalized,
            time.elapsed(),
            time.inMpi(),
            sites,
            counts,
            inventory,
            swaps.stream().map(RankReport::encodeSwap).toList());
    Path draft = Files.write(jobFolder.resolve("report-draft-" + rank), out.encode());
    Files.move(draft, file(jobFolder, rank), ATOMIC_MOVE);
  }

  private static Message encodeSwap(SwapRecord swap) {
    return Message.of(
        swap.number(), swap.end(), swap.order(), swap.committed(), swap.outcome(), swap.pause());
  }

  private static SwapRecord decodeSwap(Message in) {
    return new SwapRecord(
        in.number(0),
        Instant.parse(in.text(1)),
        in.text(2),
        Boolean.parseBoolean(in.text(3)),
        in.text(4),
        Duration.parse(in.text(5)));
  }
}
