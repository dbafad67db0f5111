package org.jmca.junit.kit;

import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jmca.spi.Peer;
import org.jmca.spi.btl.FragmentHandler;
import org.jmca.spi.btl.Inlet;
import org.jmca.spi.btl.Route;
import org.jmca.spi.datatype.ModuleMemory;
import org.jspecify.annotations.Nullable;

/** One rank's end of a route of a {@link SimulatedFabric}. It keeps what has arrived. */
public final class FabricRoute implements Route {
  public static final int EAGER_LIMIT = 1024;
  public static final int MAX_SEND_SIZE = 4096;
  private static final int ROOM = 4;

  /** Fragments do not begin where their memory does, and are not aligned. */
  private static final int START = 3;

  private record Fragment(int tag, int length, ModuleMemory memory) {}

  private final SimulatedFabric fabric;
  private final int owner;
  private final Peer peer;
  private final Queue<Fragment> arrived = new ArrayDeque<>();
  private @Nullable Fragment claimed;
  private ModuleMemory found = ModuleMemory.NONE;

  FabricRoute(SimulatedFabric fabric, int owner, Peer peer) {
    this.fabric = fabric;
    this.owner = owner;
    this.peer = peer;
  }

  @Override
  public Peer peer() {
    return peer;
  }

  @Override
  public boolean isOpen() {
    return !fabric.isPaused();
  }

  @Override
  public long claim(int tag, int length) {
    fabric.rank(owner).requireLock("claim");
    assertTrue(
        length <= MAX_SEND_SIZE,
        () -> "a fragment of " + length + " bytes is past the route's limits");
    if (!isOpen() || otherEnd().arrived.size() >= ROOM) {
      claimed = null;
      return FULL;
    }
    claimed =
        new Fragment(
            tag, length, ModuleMemory.checked(MemorySegment.ofArray(new byte[START + length])));
    return START;
  }

  @Override
  public ModuleMemory buffer() {
    return requireNonNull(claimed, "nothing is claimed").memory();
  }

  @Override
  public void commit() {
    otherEnd().arrived.add(requireNonNull(claimed, "nothing is claimed"));
    claimed = null;
  }

  @Override
  public int eagerLimit() {
    return EAGER_LIMIT;
  }

  @Override
  public int maxSendSize() {
    return MAX_SEND_SIZE;
  }

  @Override
  public long peek(int tag, int looks) {
    Fragment next = arrived.peek();
    if (next == null || next.tag() != tag) {
      return next == null ? EMPTY : OTHER;
    }
    found = next.memory();
    return START;
  }

  @Override
  public ModuleMemory memory() {
    return found;
  }

  @Override
  public int length() {
    return arrived.element().length();
  }

  @Override
  public void skip() {
    arrived.remove();
  }

  @Override
  public boolean deliver(int tag, ModuleMemory data, long offset, int length) {
    throw onlyForTransports();
  }

  @Override
  public void offer(Inlet inlet) {
    throw onlyForTransports();
  }

  @Override
  public void withdraw(Inlet inlet) {
    throw onlyForTransports();
  }

  /** Returns how many were waiting. Their bytes are wiped once the handler has returned. */
  int deliverSome(int most, FragmentHandler handler) {
    int waiting = arrived.size();
    for (int left = Math.min(most, waiting); left > 0; left--) {
      Fragment next = arrived.remove();
      found = next.memory();
      handler.onFragment(this, next.tag(), found, START, next.length());
      next.memory().segment().fill((byte) -1);
    }
    return waiting;
  }

  private FabricRoute otherEnd() {
    return fabric.rank(peer.index()).route(owner);
  }

  private static AssertionError onlyForTransports() {
    return new AssertionError("only a transport may call this");
  }
}
