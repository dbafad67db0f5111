package org.jmca.support.thread;

import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * What can be shown about a platform thread. Whatever the JDK renames is no longer recognised, and
 * so becomes {@link #ACTIVE}, which never ends a job.
 */
public enum ThreadKind {
  /**
   * It keeps the JVM going, and runs nothing of the program's but signal handlers and listeners.
   */
  HOUSEKEEPER,
  /** It is outside the program's code, and does nothing unless another thread wakes it. */
  IDLE,
  /** It waits in the program's code, with no time limit. */
  PARKED,
  /** It runs, or time or the system can wake it: a timer, a selector, the waiter for a process. */
  ACTIVE;

  private static final Pattern HOUSEKEEPERS =
      Pattern.compile(
          "Reference Handler|Finalizer|Common-Cleaner|Signal Dispatcher|Notification Thread"
              + "|Attach Listener|DestroyJavaVM|JDWP .*"
              + "|JFR (Recorder Thread|Periodic Tasks|Recording Scheduler)"
              // These only wake virtual threads, which count for themselves.
              + "|VirtualThread-unblocker|(Master|Read-|Write-)Poller");
  private static final String POOLS = "java.util.concurrent.";

  /** A queue of another kind may release a task by itself. */
  private static final Set<String> PLAIN_QUEUES =
      Set.of(
          POOLS + "ArrayBlockingQueue",
          POOLS + "LinkedBlockingDeque",
          POOLS + "LinkedBlockingQueue",
          POOLS + "LinkedTransferQueue",
          POOLS + "PriorityBlockingQueue",
          POOLS + "SynchronousQueue");

  public static ThreadKind of(Thread thread) {
    Thread.State state = thread.getState();
    List<StackTraceElement> stack = List.of(thread.getStackTrace());
    if (state != thread.getState()) {
      return ACTIVE;
    }
    if (stack.stream().anyMatch(frame -> CodeOwner.of(frame, thread) != CodeOwner.JDK)) {
      // Pools of libraries wrap their workers.
      boolean parked = state == Thread.State.WAITING;
      return parked ? (awaitsTask(stack) ? IDLE : PARKED) : ACTIVE;
    }
    if (HOUSEKEEPERS.matcher(thread.getName()).matches()) {
      return HOUSEKEEPER;
    }
    return switch (state) {
      case WAITING, TERMINATED -> IDLE;
      case TIMED_WAITING -> awaitsTask(stack) ? IDLE : ACTIVE; // When the time is up, it ends.
      default -> ACTIVE;
    };
  }

  /** Whether it is a pool's worker between tasks. The next may be on a timer. */
  public static boolean isBetweenTasks(Thread thread) {
    return Arrays.stream(thread.getStackTrace())
        .anyMatch(frame -> isForkJoinWait(frame) || isExecutorWait(frame));
  }

  private static boolean awaitsTask(List<StackTraceElement> stack) {
    String callee = "";
    for (StackTraceElement frame : stack) {
      if (isForkJoinWait(frame) || (isExecutorWait(frame) && PLAIN_QUEUES.contains(callee))) {
        return true;
      }
      callee = frame.getClassName();
    }
    return false;
  }

  private static boolean isForkJoinWait(StackTraceElement frame) {
    return frame.getClassName().equals(POOLS + "ForkJoinPool")
        && frame.getMethodName().equals("awaitWork");
  }

  private static boolean isExecutorWait(StackTraceElement frame) {
    return frame.getClassName().equals(POOLS + "ThreadPoolExecutor")
        && frame.getMethodName().equals("getTask");
  }
}
