package org.jmca.hook.deadlock;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jmca.support.CallSite;
import org.jmca.support.thread.ThreadKind;

/**
 * The threads that keep a rank alive after its main method has returned without Finalize. They may
 * legally go on with MPI, so they are only a mistake once they have all come to rest.
 */
final class LingeringThreads {
  private static final int ROUNDS_AT_REST = 4;
  private static final int ROUNDS_BETWEEN_SEARCHES = 30;
  private static final int MOST_NAMED = 4;

  private final Thread main;
  private final Predicate<Thread> keepsAlive;
  private final OtherThreads others;
  private final Consumer<String> end;
  private final Consumer<String> warn;
  private int roundsAtRest;
  private int roundsIdle;
  private boolean warned;

  /** Each report is the rest of a sentence that starts with the rank's name. */
  LingeringThreads(
      Thread main,
      Predicate<Thread> keepsAlive,
      OtherThreads others,
      Consumer<String> end,
      Consumer<String> warn) {
    this.main = main;
    this.keepsAlive = keepsAlive;
    this.others = others;
    this.end = end;
    this.warn = warn;
  }

  /** At least a second after the last round. */
  void round() {
    List<Thread> threads = others.own().stream().filter(each -> each != main).toList();
    // The JVM's own waiter for the last thread has no stack.
    List<Thread> keepers =
        threads.stream()
            .filter(each -> keepsAlive.test(each) && each.getStackTrace().length > 0)
            .toList();
    boolean atRest =
        !keepers.isEmpty()
            && keepers.stream().allMatch(LingeringThreads::isParked)
            && threads.stream().allMatch(each -> CallSite.of(each).call().isEmpty());
    boolean idle =
        atRest
            && keepers.stream().allMatch(ThreadKind::isBetweenTasks)
            && others.beside(List.of(main)).stream().allMatch(LingeringThreads::isParked);
    roundsAtRest = atRest ? roundsAtRest + 1 : 0;
    roundsIdle = idle ? roundsIdle + 1 : 0;
    if (roundsIdle % ROUNDS_BETWEEN_SEARCHES == ROUNDS_AT_REST
        && others.unlistedBeside(List.of()).isEmpty()) {
      end.accept(report("only idle pool workers keep it alive", keepers));
    } else if (roundsAtRest > ROUNDS_AT_REST && !warned) {
      warned = true;
      warn.accept(
          report("the threads that keep it alive are all waiting", keepers)
              + ". The job goes on, because a thread may yet call MPI.");
    }
  }

  private static boolean isParked(Thread thread) {
    return thread.getState() == Thread.State.WAITING;
  }

  private static String report(String state, List<Thread> keepers) {
    int more = keepers.size() - MOST_NAMED;
    return "returned from main without calling Finalize, and %s: %s%s"
        .formatted(
            state,
            keepers.stream()
                .limit(MOST_NAMED)
                .map(thread -> '"' + thread.getName() + '"')
                .collect(joining(", ")),
            more > 0 ? " and " + more + " more" : "");
  }
}
