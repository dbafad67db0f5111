package org.jmca.junit.btl;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentMap;
import java.util.function.BooleanSupplier;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.jmca.base.Components;
import org.jmca.base.Mca;
import org.jmca.base.Selection;
import org.jmca.junit.kit.PartOf;
import org.jmca.junit.kit.SimulatedProgress;
import org.jmca.spi.Doorbell;
import org.jmca.spi.Peer;
import org.jmca.spi.PeerId;
import org.jmca.spi.Progress;
import org.jmca.spi.RankView;
import org.jmca.spi.btl.BtlComponent;
import org.jmca.spi.btl.BtlContext;
import org.jmca.spi.btl.BtlModule;
import org.jmca.spi.btl.Inlet;
import org.jmca.spi.btl.Landing;
import org.jmca.spi.btl.RemoteAccess;
import org.jmca.spi.btl.Route;
import org.jmca.spi.btl.Routes;
import org.jmca.spi.datatype.ModuleMemory;
import org.jspecify.annotations.Nullable;

/** One rank: the real btl framework, with a checker where the pml would be. */
final class TransportRank implements AutoCloseable {
  private final TransportJob job;
  private final int index;
  private final Path folder;
  private final Mca mca;
  private final SimulatedProgress progress;
  private final List<Checker> checkers = new ArrayList<>();
  private final List<Route> routes = new ArrayList<>();
  private final List<Generation> generations = new ArrayList<>();
  private final SplittableRandom random;
  private volatile IntConsumer onArrival = _ -> {};
  private volatile long received;
  private int running;
  private int waits;

  TransportRank(TransportJob job, int index, Path folder, Mca mca) {
    this.job = job;
    this.index = index;
    this.folder = folder;
    this.mca = mca;
    this.progress = job.progresses.get(index);
    this.random = new SplittableRandom(job.seed * job.hosts.size() + index);
    for (int other = 0; other < job.hosts.size(); other++) {
      String host = job.hosts.get(other);
      boolean near = host.equals(job.hosts.get(index));
      Peer peer =
          new Peer(other, new PeerId(job.id, other), new PeerId(job.id, index), near, () -> host);
      checkers.add(new Checker(peer));
      routes.add(PartOf.as(Route.class, checkers.getLast()));
    }
  }

  int index() {
    return index;
  }

  int size() {
    return routes.size();
  }

  ConcurrentMap<String, Object> shared() {
    return job.shared;
  }

  Peer peer(int other) {
    return routes.get(other).peer();
  }

  long received() {
    return received;
  }

  boolean isReachedBy(int sender) {
    return job.reached.contains(new TransportJob.Way(sender, index));
  }

  /** The listener gets the sender's rank, while the fragment is still being delivered. */
  void onArrival(IntConsumer listener) {
    onArrival = listener;
  }

  /** All ranks open and start one more module. */
  Generation open() {
    Components<BtlComponent> btls = mca.open(BtlComponent.FRAMEWORK);
    RankView view = PartOf.as(RankView.class, new View());
    Generation generation =
        new Generation(
            btls.selectAll(
                "the contract",
                (btl, base) ->
                    btl.query(new BtlContext(base, view, PartOf.as(Routes.class, new View())))));
    generations.add(generation);
    meet();
    return generation;
  }

  void await(Progress.Condition condition) {
    locked(
        () -> {
          progress.await(() -> isMetAfterPeeking(condition));
          progress.checkAlive();
          return true;
        });
  }

  /** Now and then a fragment is taken from an inlet, so that peeks and polls take turns. */
  private boolean isMetAfterPeeking(Progress.Condition condition) {
    if (++waits % 3 == 0 && !condition.isMet()) {
      checkers.forEach(Checker::takeFromInlet);
    }
    return condition.isMet();
  }

  boolean locked(BooleanSupplier action) {
    progress.lock();
    try {
      return action.getAsBoolean();
    } finally {
      progress.unlock();
    }
  }

  /** Polls until every rank has come here. */
  void meet() {
    int phase = job.meetings.arrive();
    job.progresses.forEach(Progress::wake);
    await(() -> job.meetings.getPhase() != phase);
  }

  void meetWithoutPolling() {
    job.meetings.arriveAndAwaitAdvance();
    progress.checkAlive();
  }

  /** Returns when all that any rank had sent before calling it has arrived. */
  void settle() {
    meet();
    await(() -> IntStream.range(0, size()).allMatch(from -> job.inFlight(from, index).isEmpty()));
    meet();
  }

  void finish() {
    generations.forEach(Generation::close);
    assertFalse(progress.hasSources(), "it is still polled after stop");
    assertTrue(
        checkers.stream().allMatch(checker -> checker.inlet == null),
        "an inlet is still on offer after stop");
    progress.checkAlive();
  }

  @Override
  public void close() {
    mca.close();
  }

  /** One module of this rank. */
  final class Generation {
    private final int number = generations.size();
    private final Selection<BtlModule> selection;
    private final BtlModule module;
    private boolean closed;

    private Generation(Selection<BtlModule> selection) {
      this.selection = selection;
      this.module = selection.module();
      job.addresses.put(new TransportJob.Place(index, number), module.address());
      locked(
          () -> {
            running++;
            module.start();
            return true;
          });
    }

    @Nullable RemoteAccess remoteAccess() {
      return module.remoteAccess();
    }

    /** A sender to each rank that the module reaches. */
    List<Sender> connectAll() throws IOException {
      List<Sender> senders = new ArrayList<>();
      for (int to = 0; to < size(); to++) {
        Peer peer = routes.get(to).peer();
        byte[] address =
            Objects.requireNonNull(job.addresses.get(new TransportJob.Place(to, number)));
        if (module.reaches(peer, address)) {
          job.reached.add(new TransportJob.Way(index, to));
          senders.add(
              new Sender(
                  TransportRank.this,
                  to,
                  module.connect(peer, address),
                  job.inFlight(index, to),
                  random.split()));
        }
      }
      return senders;
    }

    void close() {
      if (!closed) {
        closed = true;
        locked(
            () -> {
              module.stop();
              running--;
              return true;
            });
        selection.close();
      }
    }
  }

  /** What transports use of a {@link Route}. */
  final class Checker {
    private final Peer peer;
    private long count;
    private @Nullable Inlet inlet;
    private boolean inletInUse;
    private @Nullable MemorySegment landed;

    private Checker(Peer peer) {
      this.peer = peer;
    }

    Peer peer() {
      return peer;
    }

    void offer(Inlet offered) {
      inlet = offered;
    }

    /** Every other loan has a place. */
    boolean findLanding(int tag, int length, Landing place) {
      landed = (tag + length) % 2 == 0 ? Arena.ofAuto().allocate(length + 1L) : null;
      if (landed != null) {
        place.set(landed, 1);
      }
      return landed != null;
    }

    void withdraw(Inlet withdrawn) {
      inlet = inlet == withdrawn ? null : inlet;
    }

    /** Takes the next fragment as a receive without a request would, if the module allows that. */
    void takeFromInlet() {
      Inlet open = inlet;
      Fragment next = job.inFlight(peer.index(), index).peek();
      long at =
          open == null || next == null || !inletInUse ? Inlet.EMPTY : open.peek(next.tag(), 1);
      if (open != null && next != null && at >= 0) {
        boolean _ = deliver(next.tag(), open.memory(), at, open.length());
        open.skip();
      }
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // Only the holder of the lock writes it.
    boolean deliver(int tag, ModuleMemory data, long offset, int length) {
      inletInUse = inlet != null && data == inlet.memory();
      String which = "fragment " + count++ + " from " + peer;
      try {
        assertTrue(progress.isHeld(), () -> which + " was delivered without the lock");
        assertTrue(running > 0, () -> which + " was delivered after stop");
        Fragment expected = job.inFlight(peer.index(), index).poll();
        if (expected == null) {
          throw new AssertionError(which + " was never committed");
        }
        // First, because what the listener sends must leave these bytes alone.
        onArrival.accept(peer.index());
        expected.assertIs(
            which,
            tag,
            data == ModuleMemory.NONE && landed != null
                ? landed.asSlice(1, length)
                : data.segment().asSlice(offset, length));
        received++;
      } catch (AssertionError broken) {
        // This may be a thread of the module's.
        job.fail(index, broken);
      }
      return count % 3 != 0;
    }
  }

  /** What transports use of a {@link RankView} and its {@link Routes}. */
  final class View {
    Peer self() {
      return peer(index);
    }

    int worldSize() {
      return size();
    }

    int localSize() {
      return Collections.frequency(job.hosts, job.hosts.get(index));
    }

    ConcurrentMap<String, Object> sharedWithThreads() {
      return job.shared;
    }

    Path jobFolder() {
      return folder;
    }

    byte[] secret(PeerId peer) {
      return job.secret.getBytes(UTF_8);
    }

    Progress progress() {
      return progress;
    }

    Peer peer(int other) {
      return routes.get(other).peer();
    }

    Route route(Object indexOrId) {
      return routes.get(indexOrId instanceof PeerId id ? id.rank() : (Integer) indexOrId);
    }

    Doorbell doorbell(int other) {
      return job.progresses.get(other)::wake;
    }
  }
}
