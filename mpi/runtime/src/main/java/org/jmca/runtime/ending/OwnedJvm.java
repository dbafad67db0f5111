package org.jmca.runtime.ending;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jmca.base.util.ResourceShortages;
import org.jmca.spi.ptl.JobInfo;
import org.jmca.spi.ptl.PtlModule;
import org.jmca.support.launch.FolderHold;
import org.jmca.support.launch.JobFolders;
import org.jmca.support.launch.JobWarnings;
import org.jmca.support.launch.Shutdown;
import org.jmca.support.launch.WrongApi;
import org.jmca.support.thread.HeapHeadroom;
import org.jmca.support.thread.LibraryGroup;
import org.jspecify.annotations.Nullable;

/**
 * The endings of a rank that has a JVM to itself. It halts rather than exits, since shutdown hooks
 * may wait for threads that wait for dead peers.
 */
public final class OwnedJvm implements JobEnding, UncaughtExceptions.Policy {
  private static final int FAILED = 1;
  private static final int MOST_CAUSES = 16;
  private static final long FIRST_FAILURE_MILLIS = 5000;

  private record Watched(Supplier<PtlModule> ptl, JobInfo job) {}

  private final ExitHook exitHook = new ExitHook(this::leaving);
  private final UncaughtExceptions uncaught = new UncaughtExceptions(this);
  private final Thread initCaller;
  private final CallingThreads callers;
  private volatile OutOfMemoryExit withoutMemory = new OutOfMemoryExit("this rank");
  private volatile @Nullable Watched watched;
  private volatile @Nullable FolderHold containerFolder;
  private volatile @Nullable Runnable lastAction;
  private volatile @Nullable DeferredClose deferredClose;
  private volatile boolean closesAtExit;
  private volatile boolean finished;
  private volatile boolean diesAlone;

  public OwnedJvm(Thread initCaller, CallingThreads callers) {
    this.initCaller = initCaller;
    this.callers = callers;
  }

  @Override
  public void beforeHalt(Runnable action) {
    lastAction = action;
  }

  @Override
  public void atExit(DeferredClose close) {
    deferredClose = close;
  }

  @Override
  public FolderHold using(FolderHold folder) {
    containerFolder = folder;
    return folder;
  }

  /** Of the ranks that fail alike, the first throws. The others give it time to end the job. */
  @Override
  public void failedToLink(String reason) {
    FolderHold shared = containerFolder;
    if (shared == null) {
      return;
    }
    AtomicBoolean isFirst = new AtomicBoolean();
    new JobWarnings(shared.folder()).once(reason, () -> isFirst.set(true));
    if (!isFirst.get()) {
      try {
        Thread.sleep(FIRST_FAILURE_MILLIS);
      } catch (InterruptedException _) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /**
   * From now on a fatal uncaught exception ends the job, which other threads or ranks would
   * otherwise keep alive.
   *
   * @param ptl gives the module now in use, which a swap replaces
   */
  @Override
  public void watch(Supplier<PtlModule> ptl, JobInfo job) {
    watched = new Watched(ptl, job);
    withoutMemory = new OutOfMemoryExit("rank ".concat(Integer.toString(job.rank())));
    uncaught.install();
    callers.reportTo(uncaught);
    for (Thread thread : leadingThreads()) {
      Thread.UncaughtExceptionHandler before = thread.getUncaughtExceptionHandler();
      thread.setUncaughtExceptionHandler(
          (failed, cause) -> leadingThreadFailed(failed, cause, before));
    }
    Runtime.getRuntime().addShutdownHook(exitHook);
  }

  @Override
  public void keepWatch() {
    uncaught.install();
  }

  @Override
  public boolean isFatal(Thread thread, Throwable cause) {
    DeferredClose deferred = deferredClose;
    if (deferred == null || !deferred.isPending()) {
      return UncaughtExceptions.isError(cause)
          || callers.contains(thread)
          || LibraryGroup.isLibrarys(thread);
    }
    return LibraryGroup.isLibrarys(thread)
        ? !finished
        : closesAtExit && callers.contains(thread) && isFailedCall(cause);
  }

  /**
   * A hook that was not waited for finds the rank closed, and must not lose its work in silence.
   */
  private static boolean isFailedCall(Throwable cause) {
    return Stream.iterate(cause, Objects::nonNull, Throwable::getCause)
        .limit(MOST_CAUSES)
        .anyMatch(each -> each.getClass().getName().equals("mpi.MPIException"));
  }

  @Override
  public void endJob(Thread thread, Throwable cause) {
    try {
      end(FAILED, describe(thread, cause), diesAlone);
    } finally {
      withoutMemory.halt(FAILED); // Abort does not return, so there was no room for the report.
    }
  }

  @Override
  public void surviveFailures() {
    diesAlone = true;
  }

  /** The launcher has been told that this rank ended in order. */
  @Override
  public void finished() {
    finished = true;
    if (closesAtExit) {
      return;
    }
    uncaught.close();
    try {
      Runtime.getRuntime().removeShutdownHook(exitHook);
    } catch (IllegalStateException _) {
      // The program calls Finalize from a shutdown hook of its own.
    }
  }

  /** Ends the job and never returns. Of several callers, only the first reports. */
  @Override
  public void abort(int status, String cause) {
    end(status, cause, false);
  }

  private synchronized void end(int status, String cause, boolean alone) {
    try {
      String report = ResourceShortages.withAdvice(cause);
      var _ = Thread.interrupted(); // It would cut short the waits for the launcher.
      System.out.flush();
      System.err.flush();
      Watched rank = watched;
      if (rank == null || finished) {
        System.err.println("jmca: " + name() + " " + report.stripTrailing());
      } else if (alone) {
        System.err.println("jmca: " + name() + " " + report.stripTrailing());
        runLastAction();
      } else {
        try {
          runLastAction();
        } finally {
          rank.ptl().get().abort(status, report);
        }
      }
    } catch (OutOfMemoryError _) {
      withoutMemory.halt(status);
    } finally {
      halt(status);
    }
  }

  @Override
  public void connectionLost(String reason) {
    try {
      Watched rank = watched;
      if (rank != null) {
        JobFolders.remove(rank.job().folder());
      }
      System.err.println("jmca: " + name() + " ends because " + reason);
    } catch (IOException _) {
      // The next job clears the folder away.
    } finally {
      halt(FAILED);
    }
  }

  @Override
  public void jobFailed(int status, String reason) {
    try {
      runLastAction();
    } finally {
      halt(status);
    }
  }

  /** The thread that called Init, and the JVM's main thread if that is another. */
  private Thread[] leadingThreads() {
    if (!initCaller.getName().equals("main")) {
      for (Thread thread : Thread.getAllStackTraces().keySet()) {
        if (thread.getName().equals("main")) {
          return new Thread[] {initCaller, thread};
        }
      }
    }
    return new Thread[] {initCaller};
  }

  /** The program's own handler, if it has one, has its say first. The job ends all the same. */
  private void leadingThreadFailed(
      Thread thread, Throwable cause, Thread.UncaughtExceptionHandler before) {
    try {
      uncaught.tellProgram(thread, cause, before);
    } finally {
      endJob(thread, cause);
    }
  }

  private static String describe(Thread thread, Throwable cause) {
    String wrongApi = WrongApi.explain(cause);
    if (wrongApi != null) {
      return "cannot run. " + wrongApi;
    }
    // Not with +, whose first use takes much memory.
    StringWriter text = new StringWriter();
    text.append(HeapHeadroom.ranOut(cause) ? "ran out of memory" : "had an uncaught exception");
    text.append(" in thread \"").append(thread.getName()).append("\":\n");
    try {
      cause.printStackTrace(new PrintWriter(text));
    } catch (RuntimeException brokenMessage) {
      text.append(cause.getClass().getName());
    }
    return text.toString();
  }

  private void leaving() {
    DeferredClose deferred = deferredClose;
    if (deferred != null && Shutdown.signal().isEmpty()) {
      exitHook.awaitProgramsHooks();
      callers.forgetAll();
      closesAtExit = true;
      deferred.programEnded(Stream.of(leadingThreads()).noneMatch(Thread::isAlive));
    }
    Watched rank = watched;
    if (rank != null && !finished) {
      releaseFolder();
      try {
        runLastAction();
      } finally {
        rank.ptl().get().abandon();
      }
    }
  }

  private void runLastAction() {
    Runnable action = lastAction;
    if (action != null) {
      action.run();
    }
  }

  private void halt(int status) {
    try {
      releaseFolder();
    } finally {
      Runtime.getRuntime().halt(status);
    }
  }

  private void releaseFolder() {
    FolderHold folder = containerFolder;
    try {
      if (folder != null) {
        folder.close();
      }
    } catch (IOException _) {
      // The next job clears it away.
    }
  }

  private String name() {
    Watched rank = watched;
    return rank == null ? "this rank" : "rank " + rank.job().rank();
  }
}
