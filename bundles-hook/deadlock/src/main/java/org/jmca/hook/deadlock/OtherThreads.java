package org.jmca.hook.deadlock;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jmca.support.CallSite;
import org.jmca.support.thread.LibraryGroup;
import org.jmca.support.thread.ThreadKind;
import org.jspecify.annotations.Nullable;

/**
 * What in a rank's JVM might yet run its program, and so call MPI. Every thread counts, whoever
 * started it, unless it is known not to.
 */
final class OtherThreads {
  private static final Pattern TEST_RUNNERS_THREAD =
      Pattern.compile(
          "surefire-.*|junit-.*|Monitor Ctrl-Break|ReaderThread|/.* workers( Thread \\d+)?");
  private static final List<String> JOB_RUNNERS =
      List.of("org.jmca.runtime.threads.ThreadJob", "org.junit.platform.");

  private final Thread first;
  private final Path scratch;
  private final Callbacks callbacks;
  private final boolean amongThreadRanks;
  private final @Nullable ThreadGroup ownGroup;

  /**
   * For the rank whose program began on {@code first}.
   *
   * @param scratch a file that it may briefly make
   */
  OtherThreads(Thread first, boolean amongThreadRanks, Path scratch, Callbacks callbacks) {
    this.first = first;
    this.amongThreadRanks = amongThreadRanks;
    this.ownGroup = first.getThreadGroup();
    this.scratch = scratch;
    this.callbacks = callbacks;
  }

  /** The platform threads, apart from these, that are active or in the program's code. */
  List<Thread> beside(Collection<Thread> known) {
    return candidates()
        .filter(thread -> !known.contains(thread))
        .filter(
            thread ->
                switch (ThreadKind.of(thread)) {
                  case HOUSEKEEPER, IDLE -> false;
                  case PARKED, ACTIVE -> true;
                })
        .toList();
  }

  /** Names a virtual thread apart from these, or a callback, if there may be one. It is slow. */
  Optional<String> unlistedBeside(Collection<Thread> known) {
    List<Long> ids = known.stream().map(Thread::threadId).toList();
    return VirtualThreads.mayInclude(id -> !ids.contains(id), scratch)
        ? Optional.of("a virtual thread")
        : callbacks.any();
  }

  /** The platform threads that are this rank's alone. */
  List<Thread> own() {
    return candidates().filter(this::isOwn).toList();
  }

  /** Whether it is this rank's, and is running the program now. */
  boolean computes(Thread thread) {
    return isOwn(thread)
        && thread.getState() == Thread.State.RUNNABLE
        && !CallSite.of(thread).file().isEmpty();
  }

  private Stream<Thread> candidates() {
    return LibraryGroup.platformThreads().stream()
        .filter(
            thread -> thread == first || !(LibraryGroup.isLibrarys(thread) || isStranger(thread)));
  }

  private boolean isOwn(Thread thread) {
    ThreadGroup group = thread.getThreadGroup();
    return !amongThreadRanks || (ownGroup != null && ownGroup.parentOf(group));
  }

  /**
   * Whether it is another thread rank, or part of what runs the job. Any other thread of the JVM
   * may be a pool's or a timer's that this rank uses too.
   */
  private boolean isStranger(Thread thread) {
    ThreadGroup group = thread.getThreadGroup();
    if (!amongThreadRanks || group == null) {
      return false;
    }
    if (isOfThreadRank(group)) {
      return thread.getName().equals(group.getName()) && !isOwn(thread);
    }
    return TEST_RUNNERS_THREAD.matcher(thread.getName()).matches()
        || Arrays.stream(thread.getStackTrace())
            .anyMatch(frame -> JOB_RUNNERS.stream().anyMatch(frame.getClassName()::startsWith));
  }

  private static boolean isOfThreadRank(ThreadGroup group) {
    return group.getName().startsWith("rank-");
  }
}
