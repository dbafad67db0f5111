package org.jmca.hook.deadlock;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Queue;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jmca.spi.hook.Activity;
import org.jmca.spi.hook.RankSnapshot;
import org.jmca.support.launch.RankSet;

/** Words for a deadlock, which stay short however many ranks are in it. */
final class DeadlockReport {
  private static final int MOST_PER_SITE = 4;
  private static final int MOST_PAIRS = 6;
  private static final int MOST_NEAR_MISSES = 6;

  /** One waiting thread. */
  private record Waiter(int rank, Activity activity, Set<Integer> awaited) {}

  private final NavigableMap<Integer, RankSnapshot> stuck;
  private final int size;
  private final List<Waiter> waiters = new ArrayList<>();
  private final List<String> lines = new ArrayList<>();

  DeadlockReport(NavigableMap<Integer, RankSnapshot> stuck, int size) {
    this.stuck = stuck;
    this.size = size;
    stuck.forEach(
        (rank, snapshot) -> {
          for (int nth = 0; nth < snapshot.activities().size(); nth++) {
            waiters.add(
                new Waiter(rank, snapshot.activities().get(nth), snapshot.awaited(nth, stuck)));
          }
        });
    group(waiters, waiter -> waiter.activity().where()).forEach(this::addSite);
    addNearMisses();
  }

  /** The rest of a sentence that starts with rank 0's name. */
  String asFailure() {
    List<Integer> others =
        IntStream.range(0, size).boxed().filter(rank -> !stuck.containsKey(rank)).toList();
    return "found a deadlock:"
        + body()
        + (others.isEmpty()
            ? ""
            : "\n  Nothing that " + RankSet.of(others) + " may do can end it.");
  }

  String asWarning() {
    String doubt =
        stuck.entrySet().stream()
            .filter(entry -> !entry.getValue().doubt().isEmpty())
            .map(entry -> "on rank " + entry.getKey() + " " + entry.getValue().doubt())
            .findFirst()
            .orElseThrow();
    return "this may be a deadlock:" + body() + "\n  The job goes on, because " + doubt + ".";
  }

  private String body() {
    return lines.stream().map(line -> "\n  " + line).collect(joining());
  }

  private void addSite(List<Waiter> here) {
    List<List<Waiter>> alike = List.copyOf(group(here, waiter -> waiter.activity().operation()));
    alike.stream().limit(MOST_PER_SITE).forEach(this::addGroup);
    List<Waiter> rest = alike.stream().skip(MOST_PER_SITE).flatMap(List::stream).toList();
    if (!rest.isEmpty()) {
      lines.add(subject(rest) + rest.getFirst().activity().where() + " too");
    }
  }

  private void addGroup(List<Waiter> group) {
    Activity activity = group.getFirst().activity();
    String operation = activity.operation().isEmpty() ? "" : ": " + activity.operation();
    Set<Integer> common = activity.collective() ? absentees(group) : group.getFirst().awaited();
    boolean same =
        activity.collective() || group.stream().allMatch(each -> each.awaited().equals(common));
    String whom = same && !common.isEmpty() ? " for " + RankSet.of(common) : "";
    lines.add(subject(group) + whom + activity.where() + operation);
    if (!same) {
      String pairs =
          group.stream()
              .limit(MOST_PAIRS)
              .map(each -> "rank " + each.rank() + " for " + RankSet.of(each.awaited()))
              .collect(joining(", "));
      int more = group.size() - MOST_PAIRS;
      lines.add("  " + pairs + (more > 0 ? ", and " + more + " more" : ""));
    }
  }

  /** An algorithm's neighbour is mostly waiting too: look past those that made the same call. */
  private Set<Integer> absentees(List<Waiter> group) {
    String operation = group.getFirst().activity().operation();
    Map<Integer, Waiter> present = new LinkedHashMap<>();
    waiters.stream()
        .filter(waiter -> waiter.activity().operation().equals(operation))
        .forEach(waiter -> present.put(waiter.rank(), waiter));
    Set<Integer> reached = new TreeSet<>();
    Queue<Waiter> next = new ArrayDeque<>(group);
    while (!next.isEmpty()) {
      for (int rank : next.remove().awaited()) {
        if (reached.add(rank) && present.containsKey(rank)) {
          next.add(present.get(rank));
        }
      }
    }
    if (!present.keySet().containsAll(reached)) {
      reached.removeAll(present.keySet());
    }
    return reached;
  }

  private void addNearMisses() {
    stuck.entrySet().stream()
        .flatMap(e -> e.getValue().nearMisses().stream().map(m -> "rank " + e.getKey() + " " + m))
        .limit(MOST_NEAR_MISSES)
        .forEach(lines::add);
  }

  private static String subject(List<Waiter> group) {
    RankSet ranks = RankSet.of(group.stream().map(Waiter::rank).toList());
    return ranks + (ranks.size() == 1 ? " waits" : " wait");
  }

  private static Collection<List<Waiter>> group(List<Waiter> all, Function<Waiter, Object> key) {
    return all.stream().collect(groupingBy(key, LinkedHashMap::new, toList())).values();
  }
}
