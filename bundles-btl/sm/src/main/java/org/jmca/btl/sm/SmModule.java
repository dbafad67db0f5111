package org.jmca.btl.sm;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jmca.base.NotAvailableException;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.Peer;
import org.jmca.spi.Progress;
import org.jmca.spi.RankView;
import org.jmca.spi.btl.BtlEndpoint;
import org.jmca.spi.btl.BtlModule;
import org.jmca.spi.btl.Route;

/** Writes to a ring in each peer's {@link Inbox}, and polls the rings in its own. */
final class SmModule implements BtlModule, Progress.Source {
  /** The sizes of the rings that this rank makes, in bytes. */
  record Sizes(int area, int eagerLimit, int maxSendSize) {}

  private static final int BUSY_POLLS_PER_LOOK = 64;

  private final RankView rank;
  private final Arena arena;
  private final Inbox inbox;
  private final Sizes sizes;
  private final Shortage shortage;
  private final Map<String, RingWriter> writersByInbox = new HashMap<>();
  private RingReader[] readers = {};
  private int busyPolls;

  SmModule(RankView rank, Arena arena, Inbox inbox, Sizes sizes, Shortage shortage) {
    this.shortage = shortage;
    this.rank = rank;
    this.arena = arena;
    this.inbox = inbox;
    this.sizes = sizes;
  }

  @Override
  public byte[] address() {
    return inbox.address().getBytes(UTF_8);
  }

  @Override
  public void start() {
    rank.progress().activate(this);
  }

  @Override
  public boolean reaches(Peer peer, byte[] address) {
    return peer.sameHost() && !peer.self();
  }

  @Override
  public BtlEndpoint connect(Peer peer, byte[] address) throws IOException {
    String peerInbox = new String(address, UTF_8);
    RingWriter writer = writersByInbox.get(peerInbox);
    if (writer == null) {
      MemorySegment ring = addRing(Inbox.attach(peerInbox, arena));
      writer =
          new RingWriter(
              ring, rank.doorbell(peer.index()), sizes.eagerLimit(), sizes.maxSendSize());
      writersByInbox.put(peerInbox, writer);
    }
    return writer;
  }

  @Override
  public int poll() {
    int delivered = 0;
    for (RingReader reader : readers) {
      delivered += reader.poll();
    }
    // Not between a message and its receiver, but often enough that a stream starves nobody.
    if ((delivered == 0 || ++busyPolls % BUSY_POLLS_PER_LOOK == 0) && inbox.hasNewRings()) {
      adoptNewRings();
      return delivered + 1;
    }
    return delivered;
  }

  @Override
  public void stop() {
    rank.progress().deactivate(this);
  }

  private MemorySegment addRing(Inbox theirs) {
    try {
      return theirs.addRing(rank.self().id(), sizes.area());
    } catch (IOException failure) {
      throw new NotAvailableException(shortage.report(failure));
    }
  }

  private void adoptNewRings() {
    try {
      for (MemorySegment ring : inbox.takeNewRings()) {
        adopt(ring);
      }
    } catch (IOException failure) {
      throw new MpiError(
          ErrorClass.OTHER, "btl/sm cannot map a peer's ring: " + failure.getMessage(), failure);
    }
  }

  private void adopt(MemorySegment ring) {
    Route route = rank.route(Ring.sender(ring));
    // A peer's second ring comes from its next module, after the first has been drained.
    int place = 0;
    while (place < readers.length && readers[place].route() != route) {
      place++;
    }
    readers = Arrays.copyOf(readers, Math.max(readers.length, place + 1));
    readers[place] = new RingReader(ring, route, rank.doorbell(route.peer().index()));
  }
}
