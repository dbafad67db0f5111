package org.jmca.junit.coll;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jmca.base.Mca;
import org.jmca.base.container.Container;
import org.jmca.base.container.ParamSources;
import org.jmca.junit.kit.SimulatedProgress;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jspecify.annotations.Nullable;

/** Some ranks in this JVM, each on a thread of its own. */
final class SimulatedJob {
  private final ReentrantLock lock = new ReentrantLock();
  private final List<SimulatedProgress> progresses = new ArrayList<>();
  private final List<String> hosts;
  private final SimulatedNetwork network = new SimulatedNetwork(this::progress);
  private final Map<String, Long> counters = new ConcurrentHashMap<>();
  private final AtomicReference<@Nullable AssertionError> failure = new AtomicReference<>();
  private @Nullable Path folder;

  SimulatedJob(int size, IntFunction<String> hostOfRank) {
    hosts = IntStream.range(0, size).mapToObj(hostOfRank).toList();
    hosts.forEach(_ -> progresses.add(new SimulatedProgress(lock, Duration.ofMillis(50))));
  }

  int size() {
    return hosts.size();
  }

  String host(int rank) {
    return hosts.get(rank);
  }

  SimulatedProgress progress(int rank) {
    return progresses.get(rank);
  }

  synchronized Path folder() {
    try {
      folder = folder == null ? Files.createTempDirectory("jmca-contract") : folder;
      return folder;
    } catch (IOException cause) {
      throw new UncheckedIOException(cause);
    }
  }

  /** Runs the program on every rank, and returns the sums of their counters. */
  Map<String, Long> run(
      List<Class<?>> components, ParamSources sources, long seed, Consumer<SimulatedRank> program) {
    try (Container container = Container.ofClasses(components.toArray(Class<?>[]::new))) {
      List<Thread> threads = new ArrayList<>();
      for (int i = 0; i < size(); i++) {
        int index = i;
        Runnable rank = () -> runRank(index, container.newMca(sources), seed, program);
        threads.add(
            Thread.ofVirtual().uncaughtExceptionHandler((_, e) -> fail(index, e)).start(rank));
      }
      for (Thread thread : threads) {
        thread.join();
      }
      removeFolder();
    } catch (InterruptedException | IOException cause) {
      throw new AssertionError("the job did not end in order", cause);
    }
    AssertionError first = failure.get();
    if (first != null) {
      throw first;
    }
    if (!network.unmatched().isEmpty()) {
      throw new AssertionError("messages are left over: " + network.unmatched());
    }
    return counters;
  }

  private void runRank(int index, Mca mca, long seed, Consumer<SimulatedRank> program) {
    try (var rank = new SimulatedRank(this, index, mca, network.new Port(index, seed))) {
      program.accept(rank);
      mca.counters().forEach(counter -> counters.merge(counter.name(), counter.value(), Long::sum));
    }
  }

  private void fail(int index, Throwable cause) {
    String message = "rank %d of %d: %s".formatted(index, size(), cause.getMessage());
    failure.compareAndSet(null, new AssertionError(message, cause));
    progresses.forEach(other -> other.fail(new MpiError(ErrorClass.PROC_ABORTED, message)));
  }

  private synchronized void removeFolder() throws IOException {
    if (folder != null) {
      try (Stream<Path> files = Files.walk(folder)) {
        for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(file);
        }
      }
    }
  }
}
