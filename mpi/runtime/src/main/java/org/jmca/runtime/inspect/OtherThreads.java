package org.jmca.runtime.inspect;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jmca.runtime.progress.Waits;
import org.jmca.support.CallSite;

/**
 * The threads of a rank's program that are not waiting in MPI, and so might yet call it. Noting
 * each caller would cost every call something, so any thread that the program may have started
 * counts, except a pool's worker that has no task.
 *
 * @param names for a message
 * @param anyRuns whether one is computing now
 */
record OtherThreads(List<String> names, boolean anyRuns) {
  static final OtherThreads NONE = new OtherThreads(List.of(), false);

  private static final Set<String> JVM_GROUPS = Set.of("system", "InnocuousThreadGroup");
  private static final Set<String> AWAITING_A_TASK =
      Set.of(
          "java.util.concurrent.ForkJoinPool.awaitWork",
          "java.util.concurrent.ThreadPoolExecutor.getTask");

  static OtherThreads beside(Thread first, Collection<Thread> waiting) {
    List<Thread> others =
        ofProgram(first).filter(thread -> !waiting.contains(thread) && !isIdle(thread)).toList();
    return new OtherThreads(
        others.stream().map(thread -> "the thread \"" + thread.getName() + '"').sorted().toList(),
        others.stream().anyMatch(OtherThreads::computes));
  }

  /** The platform threads that the program of {@code first} may have started, and that one. */
  static Stream<Thread> ofProgram(Thread first) {
    return platformThreads().stream().filter(thread -> mayBePrograms(thread, first));
  }

  /** The JVM's main thread, or else this one. */
  static Thread main() {
    for (Thread thread : platformThreads()) {
      if (thread.getName().equals("main")) {
        return thread;
      }
    }
    return Thread.currentThread();
  }

  /** Without their stacks, which hundreds of thread ranks could not each afford. */
  static List<Thread> platformThreads() {
    ThreadGroup root = requireNonNull(Thread.currentThread().getThreadGroup());
    while (root.getParent() != null) {
      root = root.getParent();
    }
    Thread[] threads = new Thread[2 * root.activeCount()];
    return Arrays.asList(threads).subList(0, root.enumerate(threads));
  }

  /** The same among virtual threads. It costs far more, and briefly needs a file of that name. */
  static OtherThreads virtualBeside(Thread first, Collection<Thread> waiting, Path scratch) {
    ThreadGroup own = first.getThreadGroup();
    long older = own != null && isOfThreadRank(own) ? first.threadId() : 0;
    List<Long> known = waiting.stream().map(Thread::threadId).toList();
    return VirtualThreads.mayInclude(id -> id > older && !known.contains(id), scratch)
        ? new OtherThreads(List.of("a virtual thread"), false)
        : NONE;
  }

  private static boolean mayBePrograms(Thread thread, Thread first) {
    ThreadGroup group = thread.getThreadGroup();
    if (thread == first || group == null) {
      return group != null;
    }
    if (Waits.isLibrarys(thread)
        || JVM_GROUPS.contains(group.getName())
        || thread.getName().startsWith("JFR ")) {
      return false;
    }
    ThreadGroup own = first.getThreadGroup();
    if (own == null || !isOfThreadRank(own) || own.parentOf(group)) {
      return true;
    }
    // Thread ranks share the JVM with each other, and with whatever started them.
    return !isOfThreadRank(group) && (thread.threadId() > first.threadId() || isPooled(thread));
  }

  private static boolean isOfThreadRank(ThreadGroup group) {
    return group.getName().startsWith("rank-");
  }

  /** The common pool serves all ranks of a JVM, and may be older than they are. */
  private static boolean isPooled(Thread thread) {
    return thread.getName().startsWith("ForkJoinPool");
  }

  /** Whether it will do nothing unless another thread gives it a task. */
  static boolean isIdle(Thread thread) {
    List<String> methods = methodsOf(thread);
    return methods.isEmpty()
        || (methods.stream().anyMatch(AWAITING_A_TASK::contains)
            && methods.stream().noneMatch(method -> method.contains("Scheduled")));
  }

  /** Whether it is a pool's worker between tasks. The next may be on a timer. */
  static boolean awaitsTask(Thread thread) {
    return methodsOf(thread).stream().anyMatch(AWAITING_A_TASK::contains);
  }

  private static List<String> methodsOf(Thread thread) {
    return Arrays.stream(thread.getStackTrace())
        .map(frame -> frame.getClassName() + "." + frame.getMethodName())
        .toList();
  }

  private static boolean computes(Thread thread) {
    return thread.getState() == Thread.State.RUNNABLE && !CallSite.of(thread).file().isEmpty();
  }
}
