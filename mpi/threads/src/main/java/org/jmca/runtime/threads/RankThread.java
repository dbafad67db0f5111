package org.jmca.runtime.threads;

import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jmca.support.thread.LibraryGroup;

/** The thread that runs a rank's program, in a group with the threads that the program starts. */
final class RankThread {
  /** How the names of the library's own threads begin. */
  private static final String OURS = "jmca-";

  private final ThreadRank rank;
  private final ThreadGroup group;
  private final Thread thread;
  private final CompletableFuture<Void> ended = new CompletableFuture<>();

  RankThread(ThreadRank rank, ThreadJob.Body body, boolean daemon) {
    this.rank = rank;
    String name = "rank-" + rank.index();
    group =
        new ThreadGroup(name) {
          @Override
          public void uncaughtException(Thread failed, Throwable cause) {
            rank.uncaught().prepareFor(cause);
            super.uncaughtException(failed, cause);
          }
        };
    thread = Thread.ofPlatform().group(group).name(name).daemon(daemon).unstarted(() -> run(body));
    var _ = rank.exited().thenRun(this::end);
  }

  ThreadRank rank() {
    return rank;
  }

  /** Whether the thread is in this rank's group, or is one that the library started for it. */
  boolean owns(Thread other) {
    return group.parentOf(LibraryGroup.servedBy(other));
  }

  CompletableFuture<Void> ended() {
    return ended;
  }

  void start() {
    try {
      thread.start();
    } catch (OutOfMemoryError noThread) {
      rank.failed(noThread);
      ended.complete(null);
    }
  }

  /** Closes the rank under its thread, from another one, as that may block on the rank's lock. */
  CompletableFuture<Void> abandon() {
    return CompletableFuture.runAsync(
        () -> {
          rank.close();
          thread.interrupt();
        },
        Thread.ofPlatform().name(OURS + "abandon").daemon()::start);
  }

  /** Where the program's threads are now. */
  String stacks() {
    if (ended.isDone()) {
      return "rank " + rank.index() + " has ended";
    }
    StringBuilder text = new StringBuilder("rank " + rank.index() + ":");
    for (Thread member : programThreads(group)) {
      if (member != thread) {
        text.append("\n  in its thread \"").append(member.getName()).append("\":");
      }
      for (StackTraceElement frame : member.getStackTrace()) {
        text.append("\n\tat ").append(frame);
      }
    }
    return text.toString();
  }

  /** On a rank's thread: waits for the program's threads that would keep a JVM alive. */
  static void outlastOthers(ThreadRank rank) throws InterruptedException {
    Thread self = Thread.currentThread();
    List<Thread> others;
    do {
      others =
          programThreads(self.getThreadGroup()).stream()
              .filter(member -> member != self && rank.isKeptAliveBy(member))
              .toList();
      for (Thread other : others) {
        Thread.interrupted();
        other.join();
      }
    } while (!others.isEmpty());
  }

  private static List<Thread> programThreads(ThreadGroup group) {
    Thread[] members = new Thread[2 * group.activeCount() + 1];
    return Arrays.stream(members, 0, group.enumerate(members))
        .filter(member -> !member.getName().startsWith(OURS))
        .toList();
  }

  private void run(ThreadJob.Body body) {
    try {
      body.run(rank);
      rank.ended();
    } catch (Throwable cause) {
      rank.failed(cause);
    } finally {
      end();
    }
  }

  private void end() {
    try {
      rank.close();
    } finally {
      ended.complete(null);
    }
  }
}
