package org.jmca.spi;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What components need to know of a communicator. To them, only its name ever changes. */
public final class Communicator {
  /** In a receive or a probe: any sender. */
  public static final int ANY_SOURCE = -1;

  /** In a receive or a probe: any tag that is not negative. Lower tags are the library's own. */
  public static final int ANY_TAG = -1;

  /** The rank that is nobody. It never reaches a pml. */
  public static final int PROC_NULL = -2;

  /** The root's name for itself in a collective on an intercommunicator. */
  public static final int ROOT = -4;

  private final long id;
  private final int rank;
  private final Members local;
  private final Members remote;
  private final @Nullable Communicator localSide;
  private final @Nullable Neighbours neighbours;
  private volatile String name = "";

  private @Nullable Object channels;
  private volatile @Nullable Communicator whole;
  private @Nullable Map<Long, Communicator> parts;

  private Communicator(
      long id,
      int rank,
      Members local,
      Members remote,
      @Nullable Communicator localSide,
      @Nullable Neighbours neighbours) {
    this.id = id;
    this.rank = rank;
    this.local = local;
    this.remote = remote;
    this.localSide = localSide;
    this.neighbours = neighbours;
  }

  public static Communicator intra(
      long id, int rank, Members members, @Nullable Neighbours neighbours) {
    return new Communicator(id, rank, members, members, null, neighbours);
  }

  /** {@code localSide} is an intracommunicator of the local group that nothing else uses. */
  public static Communicator inter(long id, Communicator localSide, Members remote) {
    return new Communicator(id, localSide.rank, localSide.local, remote, localSide, null);
  }

  /** The same on every member, and different from that of any other live communicator. */
  public long id() {
    return id;
  }

  public int rank() {
    return rank;
  }

  /** The size of the local group. */
  public int size() {
    return local.size();
  }

  public Members local() {
    return local;
  }

  /** The group that sources and destinations count in: the local one, unless this is inter. */
  public Members remote() {
    return remote;
  }

  public boolean isInter() {
    return localSide != null;
  }

  /** The communicator for traffic within the local group: this one, unless it is inter. */
  public Communicator localSide() {
    return localSide == null ? this : localSide;
  }

  /** Null without a topology. */
  public @Nullable Neighbours neighbours() {
    return neighbours;
  }

  /** The program's communicator whose traffic this one carries a part of; usually itself. */
  public Communicator whole() {
    Communicator outer = whole;
    return outer == null ? this : outer.whole();
  }

  /** For whoever has made it: from now on it fails, and is revoked, with the other. */
  public void makePartOf(Communicator outer) {
    whole = outer;
    outer.addPart(this);
  }

  /** It and its parts, by their ids. */
  public synchronized Map<Long, Communicator> withParts() {
    Map<Long, Communicator> all = new HashMap<>(Map.of(id, this));
    if (parts != null) {
      parts.values().forEach(part -> all.putAll(part.withParts()));
    }
    return all;
  }

  private synchronized void addPart(Communicator part) {
    parts = parts == null ? new HashMap<>() : parts;
    parts.put(part.id, part);
  }

  /** For the runtime, under the lock: what it has bound for this communicator's messages. */
  public @Nullable Object channels() {
    return channels;
  }

  /** For the runtime, under the lock. */
  public void keepChannels(@Nullable Object bound) {
    channels = bound;
  }

  public String name() {
    return name;
  }

  public void rename(String newName) {
    name = newName;
  }

  @Override
  public String toString() {
    return name.isEmpty() ? "an unnamed communicator of " + size() : name;
  }
}
