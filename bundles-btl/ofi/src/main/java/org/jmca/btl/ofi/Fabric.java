package org.jmca.btl.ofi;

import static org.jmca.btl.ofi.Constants.FI_RMA;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import org.jmca.base.Log;
import org.jmca.spi.Peer;
import org.jmca.spi.RankView;
import org.jmca.spi.btl.BtlContext;

/** What the parts of one module share. The rank's lock guards it. */
final class Fabric {
  /** The module's parameters. The room is for a fragment. */
  record Settings(
      int eagerLimit,
      int room,
      int sendBuffers,
      int receiveBuffers,
      Duration connectTimeout,
      Duration pollInterval) {}

  final RankView rank;
  final Log log;
  final Settings settings;
  final Endpoint endpoint;
  final Transfers transfers;
  final Buffers buffers;
  final Address address;
  final RetryQueue retries = new RetryQueue();

  /** What a dead rank has begun could reach a buffer after its call has failed. */
  final boolean mayTouchUserMemory;

  boolean stopped;

  private final Map<Long, Destination> destinations = new HashMap<>();
  private final Map<ByteBuffer, Long> numbers = new HashMap<>();

  Fabric(BtlContext context, Settings settings, Endpoint endpoint, Arena arena) {
    this.rank = context.rank();
    this.log = context.log();
    this.settings = settings;
    this.endpoint = endpoint;
    this.transfers = new Transfers(endpoint, arena);
    int room = Wire.HEADER + Math.max(Wire.LEAST_ROOM, settings.room());
    this.buffers =
        new Buffers(
            endpoint,
            arena,
            context.guarded(),
            room,
            settings.sendBuffers(),
            settings.receiveBuffers());
    Provider provider = endpoint.provider;
    this.address =
        new Address(
            provider.name,
            provider.reachesOtherHosts(),
            Address.newSecret(),
            settings.room(),
            endpoint.name);
    this.mayTouchUserMemory = provider.offers(FI_RMA) && !rank.survivesFailures();
  }

  Destination destination(Peer peer, Address at) throws IOException {
    Destination known = destinations.get(at.secret());
    if (known == null) {
      known = new Destination(this, peer, numberOf(at.name()));
      destinations.put(at.secret(), known);
    }
    return known;
  }

  /** No name may be inserted twice, and a peer may part and come back. */
  private long numberOf(byte[] name) throws IOException {
    Long number = numbers.get(ByteBuffer.wrap(name));
    if (number == null) {
      number = endpoint.insert(name);
      numbers.put(ByteBuffer.wrap(name), number);
    }
    return number;
  }

  void release(Peer peer) {
    for (Iterator<Destination> each = destinations.values().iterator(); each.hasNext(); ) {
      Destination destination = each.next();
      if (destination.peer.index() == peer.index()) {
        each.remove();
        destination.release();
      }
    }
  }
}
