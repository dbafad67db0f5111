package org.jmca.runtime.fault;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jmca.spi.Communicator;
import org.jmca.spi.Progress;

/**
 * Drops the messages that a fault has left for nobody. They would hold their senders' credit, and
 * keep every receive off the short path. More may be on their way, so it looks again for a while.
 * The rank's lock guards it.
 */
final class Leftovers implements Progress.Source {
  private static final long WATCH_NANOS = 2_000_000_000;
  private static final long BETWEEN_SWEEPS_NANOS = 20_000_000;

  private record Watch(Runnable dropLateVotes, long end) {}

  private final Progress progress;
  private final Consumer<Map<Long, Communicator>> discard;
  private final Map<Communicator, Watch> watched = new HashMap<>();
  private long lastSweep;

  /** {@code discard} gets communicators by their ids. */
  Leftovers(Progress progress, Consumer<Map<Long, Communicator>> discard) {
    this.progress = progress;
    this.discard = discard;
  }

  void watch(Communicator comm, Runnable dropLateVotes) {
    if (watched.isEmpty()) {
      progress.activate(this);
    }
    watched.put(comm, new Watch(dropLateVotes, System.nanoTime() + WATCH_NANOS));
  }

  void sweep() {
    Map<Long, Communicator> byId = new HashMap<>();
    watched.keySet().forEach(comm -> byId.putAll(comm.withParts()));
    discard.accept(byId);
    watched.values().forEach(watch -> watch.dropLateVotes().run());
  }

  @Override
  public int poll() {
    long now = System.nanoTime();
    if (now - lastSweep > BETWEEN_SWEEPS_NANOS || lastSweep == 0) {
      lastSweep = now;
      sweep();
      watched.values().removeIf(watch -> now - watch.end() > 0);
      if (watched.isEmpty()) {
        progress.deactivate(this);
      }
    }
    return 0;
  }
}
