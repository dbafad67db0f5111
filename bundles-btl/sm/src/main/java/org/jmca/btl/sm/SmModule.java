package org.jmca.btl.sm;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.NoSuchFileException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jmca.base.NotAvailableException;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.Peer;
import org.jmca.spi.PeerId;
import org.jmca.spi.Progress;
import org.jmca.spi.RankView;
import org.jmca.spi.btl.BtlEndpoint;
import org.jmca.spi.btl.BtlModule;
import org.jmca.spi.btl.Route;
import org.jmca.spi.btl.Routes;
import org.jmca.spi.datatype.ModuleMemory;

/** Writes to a ring in each peer's {@link Inbox}, and polls the rings in its own. */
final class SmModule implements BtlModule, Progress.Source, Inbox.Arrivals {
  /** The sizes of the rings that this rank makes, in bytes. */
  record Sizes(int area, int eagerLimit, int maxSendSize) {}

  private record Connected(String inbox, RingWriter writer) {}

  private static final int BUSY_POLLS_PER_LOOK = 64;

  private final RankView rank;
  private final Routes routes;
  private final Arena arena;
  private final Inbox inbox;
  private final GuestRings guests;
  private final Sizes sizes;
  private final Shortage shortage;
  private final Map<String, RingWriter> writersByInbox = new HashMap<>();
  private final Map<Peer, Connected> toGuests = new ConcurrentHashMap<>();
  private final boolean guarded;
  private final Queue<ModuleMemory> owned = new ConcurrentLinkedQueue<>();

  private RingReader[] readers = {};
  private int busyPolls;

  SmModule(
      RankView rank,
      Routes routes,
      Arena arena,
      Inbox inbox,
      GuestRings guests,
      Sizes sizes,
      Shortage shortage,
      boolean guarded) {
    this.guarded = guarded;
    this.guests = guests;
    this.shortage = shortage;
    this.rank = rank;
    this.routes = routes;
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
    if (!peer.sameJob()) {
      return connectToGuest(peer, peerInbox);
    }
    RingWriter writer = writersByInbox.get(peerInbox);
    if (writer == null) {
      try (Arena passing = Arena.ofConfined()) {
        writer = writerOf(addRing(Inbox.attach(peerInbox, passing, guarded), passing), peer);
      }
      writersByInbox.put(peerInbox, writer);
    }
    return writer;
  }

  @Override
  public void release(Peer peer) {
    // A ring that carried nothing may not have been seen yet.
    if (inbox.hasNewRings()) {
      adoptNewRings();
    }
    Arrays.stream(readers)
        .filter(reader -> reader.route().peer().index() == peer.index())
        .forEach(reader -> reader.route().withdraw(reader));
    readers =
        Arrays.stream(readers)
            .filter(reader -> reader.route().peer().index() != peer.index())
            .toArray(RingReader[]::new);
    toGuests.remove(peer);
    guests.releaseIncoming(peer);
    guests.releaseOutgoing(peer);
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
    for (RingReader reader : readers) {
      reader.route().withdraw(reader);
    }
    inbox.revoke();
    owned.forEach(ModuleMemory::revoke);
  }

  @Override
  public void onRing(PeerId sender, MemorySegment ring) {
    adopt(ring, routes.route(sender));
  }

  @Override
  public void onNote(PeerId sender, int area, String address) throws IOException {
    Route route;
    try {
      route = routes.route(sender);
    } catch (MpiError longDisconnected) {
      return;
    }
    try {
      adopt(guests.attach(route.peer(), area, address), route);
    } catch (NoSuchFileException senderHasEnded) {
      // If that was a death, the watch on its job says so.
    } catch (IOException failure) {
      if (rank.dependsOn(route.peer())) {
        throw failure;
      }
    }
  }

  private RingWriter connectToGuest(Peer peer, String peerInbox) throws IOException {
    Connected known = toGuests.get(peer);
    if (known != null && known.inbox().equals(peerInbox)) {
      return known.writer();
    }
    toGuests.remove(peer);
    try (Arena passing = Arena.ofConfined()) {
      Inbox theirs = Inbox.attach(peerInbox, passing, guarded);
      MemorySegment ring = createGuestRing(peer);
      theirs.addNote(rank.self().id(), sizes.area(), guests.addressFor(peer));
      RingWriter writer = writerOf(ring, peer);
      toGuests.put(peer, new Connected(peerInbox, writer));
      return writer;
    } catch (IOException failure) {
      guests.releaseOutgoing(peer);
      throw failure;
    }
  }

  private MemorySegment createGuestRing(Peer peer) {
    try {
      MemorySegment ring = guests.create(peer, sizes.area());
      Ring.describe(ModuleMemory.checked(ring), sizes.area(), rank.self().id());
      return ring;
    } catch (IOException failure) {
      throw new NotAvailableException(shortage.report(failure));
    }
  }

  private RingWriter writerOf(MemorySegment ring, Peer peer) {
    return new RingWriter(
        memoryOf(ring, peer), rank.doorbell(peer.index()), sizes.eagerLimit(), sizes.maxSendSize());
  }

  /** A guest's rings stay checked, since they are unmapped one by one and outside the lock. */
  private ModuleMemory memoryOf(MemorySegment mapped, Peer peer) {
    if (!peer.sameJob()) {
      return ModuleMemory.checked(mapped);
    }
    ModuleMemory memory = ModuleMemory.owned(mapped, guarded);
    owned.add(memory);
    return memory;
  }

  private MemorySegment addRing(Inbox theirs, Arena passing) throws IOException {
    try {
      return theirs.addRing(rank.self().id(), sizes.area(), arena);
    } catch (IOException failure) {
      var _ =
          Inbox.attach(theirs.address(), passing, guarded); // This throws if its owner has died.
      throw new NotAvailableException(shortage.report(failure));
    }
  }

  private void adoptNewRings() {
    try {
      inbox.takeNewRings(this);
    } catch (IOException failure) {
      throw new MpiError(
          ErrorClass.OTHER, "btl/sm cannot map a peer's ring: " + failure.getMessage(), failure);
    }
  }

  private void adopt(MemorySegment ring, Route route) {
    // A peer's second ring comes from its next module, after the first has been drained.
    int place = 0;
    while (place < readers.length && readers[place].route() != route) {
      place++;
    }
    readers = Arrays.copyOf(readers, Math.max(readers.length, place + 1));
    readers[place] =
        new RingReader(memoryOf(ring, route.peer()), route, rank.doorbell(route.peer().index()));
    route.offer(readers[place]);
  }
}
