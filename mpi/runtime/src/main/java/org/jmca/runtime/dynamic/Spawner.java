package org.jmca.runtime.dynamic;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jmca.runtime.RankOptions;
import org.jmca.runtime.comm.Partner;
import org.jmca.runtime.ending.Ending;
import org.jmca.runtime.route.Launcher;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.support.launch.Shutdown;

/** Starts jobs, and ties their ends to this rank's: a failure of either ends both. */
final class Spawner implements AutoCloseable {
  private final RankOptions options;
  private final Launcher launcher;
  private final Ending ending;

  /** The jobs that have connected, and have not ended well. */
  private final Set<SpawnedJob> running = ConcurrentHashMap.newKeySet();

  private volatile boolean finalized;

  Spawner(RankOptions options, Launcher launcher, Ending ending) {
    this.options = options;
    this.launcher = launcher;
    this.ending = ending;
  }

  /** Returns the new job's root, once that has called the port. */
  Partner spawn(List<Program> programs, Port port) {
    SpawnedJob job = start(programs, port.name());
    AtomicBoolean decided = new AtomicBoolean();
    Thread.ofPlatform().name("jmca-spawned").daemon().start(() -> await(job, port, decided));
    try {
      Partner root = port.accept();
      if (decided.getAndSet(true)) {
        throw notStarted(job);
      }
      running.add(job);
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

  private SpawnedJob start(List<Program> programs, PortName port) {
    if (!options.ownsJvm() || !launcher.module().allowsSpawn()) {
      throw new MpiError(
          ErrorClass.SPAWN,
          "what started this job cannot spawn for it. Spawn works under jmca run without --threads,"
              + " and in a JVM started alone with jmca java. Or start the other job yourself, and"
              + " join it with accept and connect.");
    }
    Path installation = options.sources().installation();
    if (installation == null || !Files.isExecutable(installation.resolve("bin/jmca"))) {
      throw new MpiError(
          ErrorClass.SPAWN,
          "spawn needs the jmca command: start this JVM with jmca java, or set -Djmca.home");
    }
    try {
      Path folder = launcher.job().folder();
      return new SpawnedJob(programs, port, installation, folder, options.environment());
    } catch (IOException e) {
      throw new MpiError(ErrorClass.SPAWN, "cannot start jmca run: " + e.getMessage(), e);
    }
  }

  private void await(SpawnedJob job, Port port, AtomicBoolean decided) {
    int status = job.await();
    if (!decided.getAndSet(true)) {
      port.shut(notStarted(job));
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
