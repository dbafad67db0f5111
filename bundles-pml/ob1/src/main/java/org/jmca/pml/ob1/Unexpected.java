package org.jmca.pml.ob1;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.jmca.pml.ob1.KeyedQueues.Link;
import org.jmca.spi.datatype.ModuleMemory;
import org.jmca.spi.pml.Arrival;
import org.jmca.spi.pml.Envelope;
import org.jspecify.annotations.Nullable;

/** A pooled record of a message that came before its receive. */
final class Unexpected {
  private static final byte POISON = (byte) 0xDB;

  /** The eager payload, in its first {@link #length} bytes. */
  final byte[] payload;

  /** The same bytes, as a fragment would have them. */
  final ModuleMemory storage;

  int peer;
  long communicator;
  int source;
  int tag;
  long signature;
  long length;
  long order;

  /** 0 for an eager message. */
  long ticket;

  @SuppressWarnings("unchecked")
  private final @Nullable Link<Unexpected>[] links =
      (Link<Unexpected>[]) new Link<?>[UnexpectedMessages.INDEXES];

  Unexpected(int capacity, boolean guarded) {
    payload = new byte[capacity];
    storage = ModuleMemory.owned(MemorySegment.ofArray(payload), guarded);
  }

  Link<Unexpected> link(int index) {
    Link<Unexpected> link = links[index];
    if (link == null) {
      link = new Link<>(this);
      links[index] = link;
    }
    return link;
  }

  boolean isEager() {
    return ticket == 0;
  }

  Envelope envelope() {
    return new Envelope(communicator, source, tag, length, signature);
  }

  /** A copy that needs neither the pool nor this bundle. */
  Arrival toArrival() {
    MemorySegment copy =
        isEager() ? MemorySegment.ofArray(Arrays.copyOf(payload, (int) length)) : null;
    return new Arrival(peer, envelope(), copy, ticket);
  }

  void poison() {
    Arrays.fill(payload, POISON);
    peer = -1;
    length = -1;
  }
}
