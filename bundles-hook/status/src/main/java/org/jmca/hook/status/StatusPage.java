package org.jmca.hook.status;

import static java.util.stream.Collectors.joining;

import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jmca.spi.hook.Activity;
import org.jmca.spi.hook.HookContext.Answer;
import org.jmca.spi.hook.Load;
import org.jmca.spi.hook.RankSnapshot;
import org.jmca.spi.ptl.JobInfo;
import org.jmca.support.launch.RankSet;

/** What {@code jmca ctl status} prints. */
final class StatusPage {
  private final JobInfo job;
  private final List<Answer<RankSnapshot>> replies;
  private final Map<Integer, RankSnapshot> snapshots = new TreeMap<>();
  private final Instant now = Instant.ofEpochMilli(System.currentTimeMillis());

  StatusPage(JobInfo job, List<Answer<RankSnapshot>> replies) {
    this.job = job;
    this.replies = replies;
    for (Answer<RankSnapshot> reply : replies) {
      RankSnapshot snapshot = reply.value();
      if (snapshot != null) {
        snapshots.put(reply.rank(), snapshot);
      }
    }
  }

  String text() {
    StringBuilder text = new StringBuilder("job " + job.name() + "\n");
    text.append(
        row(
            "RANK",
            "FOR",
            "POSTED",
            "UNEXPECTED",
            "SENDING",
            "RECEIVING",
            "SENT",
            "RECEIVED",
            "DOING"));
    for (Answer<RankSnapshot> reply : replies) {
      RankSnapshot snapshot = snapshots.get(reply.rank());
      text.append(
          snapshot == null
              ? row(reply.rank(), "", "", "", "", "", "", "", String.valueOf(reply.refusal()))
              : rows(reply.rank(), snapshot));
    }
    return text.toString();
  }

  String json() {
    StringJoiner ranks = new StringJoiner(",\n  ", "[\n  ", "\n]");
    for (Answer<RankSnapshot> reply : replies) {
      RankSnapshot snapshot = snapshots.get(reply.rank());
      ranks.add(
          snapshot == null
              ? object(
                  "rank", reply.rank(),
                  "state", quote("unknown"),
                  "error", quote(String.valueOf(reply.refusal())))
              : json(reply.rank(), snapshot));
    }
    return object(
        "job",
        quote(job.name()),
        "id",
        quote(job.id()),
        "time",
        quote(now.toString()),
        "ranks",
        ranks);
  }

  private String rows(int rank, RankSnapshot snapshot) {
    Load load = snapshot.load();
    String rows =
        row(
            rank,
            duration(snapshot.activities().getFirst()),
            load.posted(),
            load.unexpected(),
            load.sending(),
            load.receiving(),
            load.total(Load.Flow::sent),
            load.total(Load.Flow::received),
            doing(snapshot, 0));
    return IntStream.range(1, snapshot.activities().size())
        .mapToObj(
            nth ->
                row(
                    "",
                    duration(snapshot.activities().get(nth)),
                    "",
                    "",
                    "",
                    "",
                    "",
                    "",
                    doing(snapshot, nth)))
        .collect(joining("", rows, ""));
  }

  private String doing(RankSnapshot snapshot, int nth) {
    Activity activity = snapshot.activities().get(nth);
    Set<Integer> awaited = snapshot.awaited(nth, snapshots);
    return stateOf(activity)
        + (awaited.isEmpty() ? "" : " for " + RankSet.of(awaited))
        + activity.where()
        + (activity.operation().isEmpty() ? "" : ": " + activity.operation());
  }

  private static String stateOf(Activity activity) {
    return activity.state().name().toLowerCase(Locale.ROOT);
  }

  private static String duration(Activity activity) {
    return String.format(Locale.ROOT, "%.1f s", activity.millis() / 1000.0);
  }

  private static String row(Object... cells) {
    return "%4s %8s %6s %10s %7s %9s %10s %10s  %s\n".formatted(cells);
  }

  private String json(int rank, RankSnapshot snapshot) {
    Load load = snapshot.load();
    List<String> threads =
        IntStream.range(0, snapshot.activities().size())
            .mapToObj(nth -> jsonOfThread(snapshot, nth))
            .toList();
    List<String> peers =
        load.flows().keySet().stream().map(peer -> jsonOfFlow(peer, load.with(peer))).toList();
    String queues =
        object(
            "posted", load.posted(),
            "unexpected", load.unexpected(),
            "sending", load.sending(),
            "receiving", load.receiving());
    String traffic =
        object(
            "sent", load.total(Load.Flow::sent),
            "received", load.total(Load.Flow::received),
            "peers", peers);
    return object(
        "rank", rank,
        "host", quote(snapshot.host()),
        "pid", snapshot.pid(),
        "state", quote(stateOf(snapshot.activities().getFirst())),
        "threads", threads,
        "queues", queues,
        "traffic", traffic);
  }

  private String jsonOfThread(RankSnapshot snapshot, int nth) {
    Activity activity = snapshot.activities().get(nth);
    return object(
        "name", quote(activity.thread()),
        "call", quote(activity.call()),
        "source", quote(activity.place()),
        "operation", quote(activity.operation()),
        "waitsFor", snapshot.awaited(nth, snapshots),
        "since", quote(now.minusMillis(activity.millis()).toString()),
        "seconds", activity.millis() / 1000.0);
  }

  private static String jsonOfFlow(int peer, Load.Flow flow) {
    return object(
        "peer", peer,
        "transport", quote(flow.transport()),
        "sent", flow.sent(),
        "received", flow.received());
  }

  /** Names and values in turn. A value's own text must be JSON, as that of a list of such is. */
  private static String object(Object... members) {
    return IntStream.range(0, members.length / 2)
        .mapToObj(i -> "\"" + members[2 * i] + "\": " + members[2 * i + 1])
        .collect(joining(", ", "{", "}"));
  }

  private static String quote(String text) {
    return text.chars()
        .mapToObj(
            c ->
                c < ' ' || c > '~' || c == '"' || c == '\\'
                    ? "\\u%04x".formatted(c)
                    : Character.toString(c))
        .collect(joining("", "\"", "\""));
  }
}
