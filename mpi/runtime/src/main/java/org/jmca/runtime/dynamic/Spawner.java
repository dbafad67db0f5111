package org.jmca.runtime.dynamic;

import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jmca.base.Mca;
import org.jmca.base.Query;
import org.jmca.base.Scope;
import org.jmca.runtime.comm.RemoteRoot;
import org.jmca.runtime.ending.JobEnding;
import org.jmca.runtime.ending.OwnedJvm;
import org.jmca.runtime.route.LauncherConnection;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.plm.PlmComponent;
import org.jmca.spi.plm.PlmModule;
import org.jmca.spi.plm.Program;
import org.jmca.spi.plm.SpawnedJob;
import org.jmca.support.launch.Shutdown;
import org.jmca.support.thread.LibraryGroup;
import org.jmca.support.thread.Uninterruptible;

/** Starts jobs, and ties their ends to this rank's: a failure of either ends both. */
public final class Spawner implements AutoCloseable {
  /** A job, and the scope of the module that has started it. */
  private record Started(SpawnedJob job, Scope scope) {}

  private final Mca mca;
  private final Query<PlmComponent, PlmModule> query;
  private final LauncherConnection launcher;
  private final JobEnding ending;
  private final boolean launcherAdopts;

  /** The jobs that have connected, and have not ended well. */
  private final Set<SpawnedJob> running = ConcurrentHashMap.newKeySet();

  private volatile boolean finalized;

  /**
   * If the launcher adopts them, the jobs outlive this rank, and it answers only for their start.
   */
  public Spawner(
      Mca mca,
      Query<PlmComponent, PlmModule> query,
      LauncherConnection launcher,
      JobEnding ending,
      boolean launcherAdopts) {
    this.launcherAdopts = launcherAdopts;
    this.mca = mca;
    this.query = query;
    this.launcher = launcher;
    this.ending = ending;
  }

  /** Returns the new job's root, once that has called the port. */
  RemoteRoot spawn(List<Program> programs, Port port) {
    Started started = Uninterruptible.call("jmca-spawn", () -> start(programs, port.name()));
    SpawnedJob job = started.job();
    AtomicBoolean decided = new AtomicBoolean();
    Runnable watch =
        () -> {
          try (Scope _ = started.scope()) {
            await(job, port, decided);
          }
        };
    Thread.ofPlatform().group(LibraryGroup.current()).name("jmca-spawned").daemon().start(watch);
    try {
      RemoteRoot root = port.accept(null);
      if (decided.getAndSet(true)) {
        throw notStarted(job);
      }
      if (!launcherAdopts) {
        running.add(job);
      }
      return root;
    } catch (MpiError failure) {
      job.kill();
      throw failure;
    }
  }

  /** The rank has ended in order. Its process stays until the jobs end, and takes their status. */
  void finalized() {
    running.forEach(SpawnedJob::stopListening);
    finalized = true;
    if (!running.isEmpty()) {
      try {
        Runtime.getRuntime().addShutdownHook(new Thread(this::outlastJobs, "jmca-spawned"));
      } catch (IllegalStateException finalizeRunsInAHook) {
        outlastJobs();
      }
    }
  }

  @Override
  public void close() {
    if (!finalized) {
      running.forEach(SpawnedJob::kill);
    }
  }

  private Started start(List<Program> programs, PortName port) {
    if (!(ending instanceof OwnedJvm) || !launcher.module().allowsSpawn()) {
      throw new MpiError(
          ErrorClass.SPAWN,
          "what started this job cannot spawn for it. Spawn works under jmca run without --threads,"
              + " and in a JVM started alone with jmca java. Or start the other job yourself, and"
              + " join it with accept and connect.");
    }
    Scope scope = new Scope("a spawned job");
    try {
      // The framework stays open with the rank.
      PlmModule plm =
          scope.own(mca.open(PlmComponent.FRAMEWORK).selectOne("a spawned job", query)).module();
      return new Started(plm.spawn(programs, port.text(), launcher.job().folder()), scope);
    } catch (IOException | RuntimeException e) {
      scope.close();
      throw e instanceof MpiError told
          ? told
          : new MpiError(ErrorClass.SPAWN, "cannot start the new job: " + e.getMessage(), e);
    }
  }

  private void await(SpawnedJob job, Port port, AtomicBoolean decided) {
    int status = job.await();
    if (!decided.getAndSet(true)) {
      port.shut(notStarted(job));
    } else if (launcherAdopts) {
      if (!job.report().isEmpty()) {
        mca.context("mpi").log().warn("a spawned job failed as it started: " + job.report());
      }
      job.stopListening();
    } else if (!job.report().isEmpty()) {
      ending.abort(status, "spawned a job that failed: " + job.report());
    } else if (status != 0 && !finalized && !job.wasKilled()) {
      ending.abort(status, "spawned a job whose launcher ended with status " + status);
    } else if (status == 0) {
      running.remove(job);
      job.stopListening();
    }
  }

  private static MpiError notStarted(SpawnedJob job) {
    String why = job.report().isEmpty() ? "it ended without calling Init" : job.report();
    return new MpiError(ErrorClass.SPAWN, "the new job did not start: " + why);
  }

  private void outlastJobs() {
    if (Shutdown.signal().isEmpty()) {
      for (SpawnedJob job : running) {
        int status = job.await();
        if (status != 0) {
          Runtime.getRuntime().halt(status);
        }
      }
    }
  }
}
