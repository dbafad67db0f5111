package org.jmca.junit.btl;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;
import org.jmca.base.container.Container;
import org.jmca.base.container.ParamSources;
import org.jmca.junit.kit.SimulatedProgress;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.support.launch.JobFolders;
import org.jmca.support.launch.JobIds;
import org.jspecify.annotations.Nullable;

/** What the ranks of one clause share. */
final class TransportJob {
  /** What each rank does. */
  interface Program {
    void run(TransportRank rank) throws IOException;
  }

  /** One direction between two ranks. */
  record Way(int from, int to) {}

  /** The nth module that a rank has opened. */
  record Place(int rank, int generation) {}

  private static final Duration UNTIL_WOKEN = Duration.ofDays(1);
  private static final Duration LAST_THREAD = Duration.ofSeconds(2);

  final String id = JobIds.newId();
  final String secret = JobIds.newSecret();
  final List<String> hosts;
  final long seed;
  final List<SimulatedProgress> progresses;
  final Map<Place, byte[]> addresses = new ConcurrentHashMap<>();
  final Set<Way> reached = ConcurrentHashMap.newKeySet();
  final ConcurrentMap<String, Object> shared = new ConcurrentHashMap<>();
  final Phaser meetings;
  private final Map<Way, Queue<Fragment>> inFlight = new ConcurrentHashMap<>();
  private final AtomicReference<@Nullable AssertionError> failure = new AtomicReference<>();

  TransportJob(List<String> hosts, long seed) {
    this.hosts = hosts;
    this.seed = seed;
    progresses =
        hosts.stream().map(_ -> new SimulatedProgress(new ReentrantLock(), UNTIL_WOKEN)).toList();
    meetings = new Phaser(hosts.size());
  }

  Queue<Fragment> inFlight(int from, int to) {
    return inFlight.computeIfAbsent(new Way(from, to), _ -> new ConcurrentLinkedQueue<>());
  }

  void run(Class<?> component, ParamSources sources, Program program) {
    // Threads that a module starts join the group of the rank's thread.
    ThreadGroup group = new ThreadGroup("btl contract");
    try (Container container = Container.ofClasses(component)) {
      Path folder = Files.createTempDirectory("jmca-contract");
      List<Thread> threads = new ArrayList<>();
      for (int i = 0; i < hosts.size(); i++) {
        int index = i;
        Runnable body =
            () -> {
              try (var rank = new TransportRank(this, index, folder, container.newMca(sources))) {
                program.run(rank);
                rank.finish();
              } catch (Throwable cause) {
                fail(index, cause);
              }
            };
        threads.add(Thread.ofPlatform().group(group).daemon().start(body));
      }
      for (Thread thread : threads) {
        thread.join();
      }
      JobFolders.remove(folder);
    } catch (InterruptedException | IOException cause) {
      throw new AssertionError("the job did not end in order", cause);
    }
    AssertionError first = failure.get();
    if (first != null) {
      throw first;
    }
    if (reached.isEmpty()) {
      throw new AssertionError("it reaches no rank among the hosts " + hosts);
    }
    assertNoThreadIsLeft(group);
  }

  void fail(int rank, Throwable cause) {
    String message = "rank %d of %d: %s".formatted(rank, hosts.size(), cause.getMessage());
    failure.compareAndSet(null, new AssertionError(message, cause));
    progresses.forEach(other -> other.fail(new MpiError(ErrorClass.PROC_ABORTED, message)));
    meetings.forceTermination();
  }

  private static void assertNoThreadIsLeft(ThreadGroup group) {
    Thread[] threads = new Thread[group.activeCount()];
    group.enumerate(threads);
    for (Thread thread : Arrays.stream(threads).filter(Objects::nonNull).toList()) {
      try {
        if (!thread.join(LAST_THREAD)) {
          throw new AssertionError("it has left the thread " + thread.getName());
        }
      } catch (InterruptedException cause) {
        throw new AssertionError("the test was interrupted", cause);
      }
    }
  }
}
