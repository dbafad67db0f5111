package org.jmca.btl.thread;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jmca.spi.Peer;
import org.jmca.spi.PeerId;
import org.jmca.spi.Progress;
import org.jmca.spi.RankView;
import org.jmca.spi.btl.BtlEndpoint;
import org.jmca.spi.btl.BtlModule;
import org.jmca.spi.btl.Route;
import org.jmca.spi.btl.Routes;

/**
 * Opens a {@link Lane} to each peer that it sends to, and polls those that lead here. What ranks
 * share is of the JDK's types only, since in a swap their modules may be of different bundles.
 */
final class ThreadModule implements BtlModule, Progress.Source, AutoCloseable {
  private final RankView rank;
  private final Routes routes;
  private final ConcurrentMap<String, Object> shared;
  private final int eagerLimit;
  private final int maxSendSize;
  private final boolean guarded;
  private final String address;

  /** New lanes: each sender, with the lane's queue. Peers find it in the shared map. */
  private final Queue<Map.Entry<PeerId, Queue<MemorySegment>>> inbox =
      new ConcurrentLinkedQueue<>();

  private final Map<String, LaneWriter> writersByInbox = new HashMap<>();
  private LaneReader[] readers = {};

  ThreadModule(
      RankView rank,
      Routes routes,
      ConcurrentMap<String, Object> shared,
      int eagerLimit,
      int maxSendSize,
      boolean guarded) {
    this.guarded = guarded;
    this.rank = rank;
    this.routes = routes;
    this.shared = shared;
    this.eagerLimit = eagerLimit;
    this.maxSendSize = maxSendSize;
    AtomicInteger inboxes =
        (AtomicInteger) shared.computeIfAbsent("btl/thread/inboxes", _ -> new AtomicInteger());
    address = "btl/thread/" + inboxes.incrementAndGet();
    shared.put(address, inbox);
  }

  @Override
  public byte[] address() {
    return address.getBytes(UTF_8);
  }

  @Override
  public void start() {
    rank.progress().activate(this);
  }

  @Override
  public boolean reaches(Peer peer, byte[] peerAddress) {
    return peer.sameJob() && peer.sameHost() && !peer.self();
  }

  @Override
  @SuppressWarnings("unchecked") // Only this class puts anything under such a key.
  public BtlEndpoint connect(Peer peer, byte[] peerAddress) throws IOException {
    String key = new String(peerAddress, UTF_8);
    var peerInbox = (Queue<Map.Entry<PeerId, Queue<MemorySegment>>>) shared.get(key);
    if (peerInbox == null) {
      throw new IOException(peer + " has closed its end");
    }
    return writersByInbox.computeIfAbsent(
        key,
        _ -> {
          Queue<MemorySegment> queue = new ConcurrentLinkedQueue<>();
          LaneWriter writer =
              new LaneWriter(queue, rank.doorbell(peer.index()), eagerLimit, maxSendSize, guarded);
          peerInbox.add(Map.entry(rank.self().id(), queue));
          return writer;
        });
  }

  @Override
  public int poll() {
    for (var lane = inbox.poll(); lane != null; lane = inbox.poll()) {
      adopt(routes.route(lane.getKey()), lane.getValue());
    }
    int delivered = 0;
    for (LaneReader reader : readers) {
      delivered += reader.poll();
    }
    return delivered;
  }

  @Override
  public void stop() {
    rank.progress().deactivate(this);
    for (LaneReader reader : readers) {
      reader.route().withdraw(reader);
    }
  }

  @Override
  public void close() {
    shared.remove(address);
  }

  /** A peer's second lane comes from its next module, after the first has been drained. */
  private void adopt(Route route, Queue<MemorySegment> queue) {
    int place = 0;
    while (place < readers.length && readers[place].route() != route) {
      place++;
    }
    readers = Arrays.copyOf(readers, Math.max(readers.length, place + 1));
    readers[place] = new LaneReader(queue, route, rank.doorbell(route.peer().index()), guarded);
    route.offer(readers[place]);
  }
}
