package org.jmca.btl.tcp;

import java.io.EOFException;
import java.io.IOException;
import java.net.SocketException;
import java.nio.channels.SelectionKey;
import java.util.function.BiConsumer;
import org.jmca.base.Counter;
import org.jmca.spi.Peer;
import org.jmca.spi.btl.BtlEndpoint;
import org.jmca.spi.btl.Route;
import org.jmca.spi.datatype.ModuleMemory;
import org.jmca.support.net.ProvenConnection;
import org.jspecify.annotations.Nullable;

/**
 * Both directions with one module of one peer, used under the rank's lock. It takes fragments
 * before it has a connection, and sends them when it gets one.
 */
final class Link implements BtlEndpoint {
  /** What the links of a module have in common. */
  record Shared(
      int eagerLimit, int maxSendSize, Buffers buffers, Counter fragmentsSent, Counter bytesSent) {}

  /** Up to here the spool grows to hold what the socket has not taken. */
  private static final int BACKLOG = 64 * 1024;

  private final Shared shared;
  private final BiConsumer<Link, String> onBreak;
  private final Peer peer;
  private final String name;
  private final Buffers.Share memory;
  private final Spool outgoing;
  private final FrameParser incoming;
  private @Nullable ProvenConnection connection;
  private int claimedLength;
  private boolean blocked = true;
  private @Nullable String ending;
  // A swap that is called off closes links that were never used, perhaps in mid-handshake.
  private boolean matters;
  private boolean dropped;
  private volatile boolean released;

  /** {@code onBreak} hears that fragments may have been lost, and why. */
  Link(Shared shared, Route route, String host, BiConsumer<Link, String> onBreak) {
    this.onBreak = onBreak;
    this.shared = shared;
    this.peer = route.peer();
    String job = peer.sameJob() ? "" : " of job " + peer.id().job();
    this.name = "rank " + peer.id().rank() + job + " on " + host;
    this.memory = shared.buffers().shareFor(peer);
    this.outgoing = new Spool(memory);
    this.incoming = new FrameParser(memory, route);
  }

  Peer peer() {
    return peer;
  }

  @Override
  public long claim(int tag, int length) {
    int size = FragmentFrames.size(length);
    if (size > outgoing.room() && !makeRoom(size)) {
      return FULL;
    }
    claimedLength = length;
    FragmentFrames.putHeader(outgoing.memory(), outgoing.tail(), tag, length);
    return (long) outgoing.tail() + FragmentFrames.HEADER;
  }

  @Override
  public ModuleMemory buffer() {
    return outgoing.memory();
  }

  @Override
  public void commit() {
    outgoing.added(FragmentFrames.size(claimedLength));
    matters = true;
    shared.fragmentsSent().increment();
    shared.bytesSent().add(claimedLength);
    if (!blocked) {
      flush();
    }
  }

  @Override
  public int eagerLimit() {
    return shared.eagerLimit();
  }

  @Override
  public int maxSendSize() {
    return shared.maxSendSize();
  }

  void attach(ProvenConnection connected) {
    connection = connected;
    ending = null;
    if (!peer.sameHost()) {
      try {
        var _ = connected.stream().write(FragmentFrames.greeting()); // A new socket has room.
      } catch (IOException _) {
        // The next read tells what has happened.
      }
    }
    flush();
  }

  /** Moves what it can, with no read unless {@code mayRead}, and returns whether anything moved. */
  boolean poll(boolean mayRead) {
    ProvenConnection open = connection;
    if (open == null || ending != null) {
      return false;
    }
    boolean moved = blocked && flush();
    try {
      if (incoming.deliver()) {
        moved = true;
      } else if ((mayRead || open.hasUnread()) && incoming.read(open.stream())) {
        moved = true;
        matters = true;
        incoming.deliver();
      }
      if (incoming.saidGoodbye()) {
        end("it has closed its btl/tcp");
      }
    } catch (IOException failure) {
      // An end of stream and a reset come from the peer's kernel; anything else is a dead path.
      matters |= !(failure instanceof EOFException || failure instanceof SocketException);
      String reason = String.valueOf(failure.getMessage());
      onBreak.accept(this, reason);
      end(reason);
      return true;
    }
    return moved;
  }

  /** From now on a break counts, even if nothing was sent: it means that a host has gone. */
  void insist() {
    matters = true;
  }

  /** Whether nothing more can come. */
  boolean hasEnded() {
    return ending != null;
  }

  /** What a sleeping rank must be woken for. */
  int interest() {
    return blocked ? SelectionKey.OP_READ | SelectionKey.OP_WRITE : SelectionKey.OP_READ;
  }

  /**
   * Whether a break has lost nothing: the link was never used, or the peer left in order. What is
   * sent to another job after that, such as credit, is of use to nobody.
   */
  boolean brokeHarmlessly() {
    return released || !matters || (incoming.saidGoodbye() && !(dropped && peer.sameJob()));
  }

  /** Nothing more can be sent. That is a break as soon as there is something to send. */
  void end(String reason) {
    ending = reason;
    flush();
  }

  /** Frees its memory. It is not polled or written to again. */
  void release() {
    released = true;
    memory.free();
  }

  /** Frees its memory if it has carried nothing, and returns whether that is so. */
  boolean freeIfUnused() {
    if (!matters) {
      memory.free();
    }
    return !matters;
  }

  /** Any thread may ask. */
  boolean isReleased() {
    return released;
  }

  void sayGoodbye() {
    if (connection != null && ending == null) {
      outgoing.rewind(outgoing.size() + FragmentFrames.HEADER);
      FragmentFrames.putHeader(outgoing.memory(), outgoing.tail(), FragmentFrames.GOODBYE, 0);
      outgoing.added(FragmentFrames.HEADER);
      flush();
    }
  }

  @Override
  public String toString() {
    return name;
  }

  private boolean makeRoom(int size) {
    int needed = outgoing.size() + size;
    if (outgoing.size() > 0 && needed > BACKLOG) {
      return false;
    }
    outgoing.rewind(needed);
    return true;
  }

  private boolean flush() {
    ProvenConnection open = connection;
    boolean moved = false;
    if (ending != null && outgoing.size() > 0) {
      return drop(ending);
    }
    if (open != null && outgoing.size() > 0) {
      try {
        moved = outgoing.writeTo(open.stream()) > 0;
      } catch (IOException failure) {
        // Reading goes on: what the peer sent before may still be there.
        return drop(String.valueOf(failure.getMessage()));
      }
    }
    blocked = ending == null && (open == null || outgoing.size() > 0);
    return moved;
  }

  private boolean drop(String reason) {
    outgoing.taken(outgoing.size());
    blocked = false;
    if (!dropped) {
      dropped = true;
      onBreak.accept(this, reason);
    }
    return true;
  }
}
