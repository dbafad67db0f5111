package org.jmca.pml.ob1;

import org.jmca.pml.ob1.PeerStates.Pair;
import org.jmca.spi.Communicator;
import org.jmca.spi.btl.Inlet;
import org.jmca.spi.btl.Route;
import org.jmca.spi.datatype.ModuleMemory;
import org.jmca.spi.datatype.TypeMap;
import org.jmca.spi.pml.Channel;

/** Eager messages with one rank of one communicator, while no queue has a claim to go first. */
final class Ob1Channel implements Channel {
  private final Communicator comm;
  private final long id;
  private final int source;
  private final PeerStates pairs;
  private final Matcher matcher;
  private final Pair pair;
  private final Route route;
  private int receivedTag;
  private long receivedSignature;

  Ob1Channel(Communicator comm, int rank, PeerStates pairs, Matcher matcher) {
    this.comm = comm;
    this.id = comm.id();
    this.source = rank;
    this.pairs = pairs;
    this.matcher = matcher;
    this.pair = pairs.with(comm.remote().peer(rank));
    this.route = pair.route;
  }

  @Override
  public boolean send(int tag, long signature, Object base, long offset, long bytes, TypeMap type) {
    return pair.out.trySend(comm, tag, signature, base, offset, bytes, type);
  }

  @Override
  public int receive(int tag, Object base, long offset, int room, int looks) {
    if (!matcher.isEmpty()) {
      return DECLINED;
    }
    long at = route.peek(Wire.EAGER, looks);
    return at >= 0 ? take(at, tag, base, offset, room) : at == Inlet.EMPTY ? NOT_YET : DECLINED;
  }

  private int take(long at, int tag, Object base, long offset, int room) {
    ModuleMemory fragment = route.memory();
    int bytes = route.length() - Wire.EAGER_HEADER;
    long sourceAndTag = Wire.getLong(fragment, at + Wire.SOURCE_AND_TAG);
    int found = Wire.tag(sourceAndTag);
    if (Wire.getLong(fragment, at + Wire.COMMUNICATOR) != id
        || Wire.source(sourceAndTag) != source
        || (tag == Communicator.ANY_TAG ? found < 0 : found != tag)
        || bytes > room) {
      return DECLINED;
    }
    receivedTag = found;
    receivedSignature = Wire.getLong(fragment, at + Wire.SIGNATURE);
    fragment.get(at + Wire.EAGER_HEADER, base, offset, bytes);
    route.skip();
    if (pair.in.consumed(bytes)) {
      pairs.reply(pair);
    }
    return bytes;
  }

  @Override
  public int receivedTag() {
    return receivedTag;
  }

  @Override
  public long receivedSignature() {
    return receivedSignature;
  }
}
