package org.jmca.runtime.request;

import java.util.Arrays;
import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.Supplier;
import org.jmca.runtime.progress.ProgressEngine;
import org.jmca.runtime.request.Messages.Receipt;
import org.jmca.spi.Communicator;
import org.jmca.spi.PartingListener;
import org.jmca.spi.datatype.TypeMap;
import org.jmca.spi.pml.Channel;
import org.jmca.spi.pml.PmlModule;
import org.jspecify.annotations.Nullable;

/**
 * The short path of a rank's messages: the pml's {@link Channel}s, which each communicator keeps
 * until a swap. Whatever is unusual, a wrong argument included, is declined here and left to {@link
 * Messages}, which says what is right.
 */
public final class Channels implements PartingListener {

  private static final @Nullable Channel[] NO_CHANNELS = {};

  private final ProgressEngine progress;
  private final Supplier<PmlModule> pml;

  // Under the rank's lock. A communicator that has been freed need not say so.
  private final Set<Communicator> bound = Collections.newSetFromMap(new WeakHashMap<>());

  Channels(ProgressEngine progress, Supplier<PmlModule> pml) {
    this.progress = progress;
    this.pml = pml;
  }

  /** Sends a standard-mode message if it can leave at once, and returns whether it has. */
  public boolean send(
      Communicator comm,
      int dest,
      int tag,
      long signature,
      Object base,
      long offset,
      long bytes,
      TypeMap type) {
    if (tag < 0) {
      return false;
    }
    progress.lock();
    try {
      return of(comm, dest).send(tag, signature, base, offset, bytes, type);
    } finally {
      progress.unlock();
    }
  }

  /**
   * Receives into plain memory, if the message is the next to come from that rank, and comes soon.
   * Otherwise it does nothing.
   *
   * @return the tag in the high half and the length in the low one, or a negative number
   */
  public long receive(Communicator comm, int source, int tag, Object base, long offset, int room) {
    progress.lock();
    try {
      long received = take(comm, source, tag, base, offset, room);
      if (received >= 0) {
        progress.shortCallEnded();
      }
      return received;
    } finally {
      progress.unlock();
    }
  }

  /** The same, for a caller that needs the signature. It returns null if it has done nothing. */
  public <T> @Nullable T receive(
      Communicator comm,
      int source,
      int tag,
      Object base,
      long offset,
      int room,
      Receipt<T> receipt) {
    progress.lock();
    try {
      long received = take(comm, source, tag, base, offset, room);
      if (received < 0) {
        return null;
      }
      int bytes = (int) received;
      T status =
          receipt.of(
              source,
              (int) (received >> Integer.SIZE),
              bytes,
              of(comm, source).receivedSignature());
      progress.shortCallEnded();
      return status;
    } finally {
      progress.unlock();
    }
  }

  private long take(Communicator comm, int source, int tag, Object base, long offset, int room) {
    if (tag < Communicator.ANY_TAG) {
      return Channel.DECLINED;
    }
    Channel channel = Channel.NONE;
    int bytes = Channel.NOT_YET;
    for (int polls = 0, looks;
        bytes == Channel.NOT_YET && (looks = progress.looks(polls)) > 0;
        polls++) {
      channel = of(comm, source); // anew, as a swap may have had the lock
      bytes = channel.receive(tag, base, offset, room, looks);
    }
    return bytes < 0 ? bytes : (long) channel.receivedTag() << Integer.SIZE | bytes;
  }

  @Override
  public void parted(int peer) {
    for (Communicator comm : bound) {
      if (comm.remote().rankOf(peer) >= 0) {
        comm.keepChannels(null);
      }
    }
  }

  @Override
  public void forgotten(int peer) {
    parted(peer);
  }

  /** Under the lock. For a rank that the communicator does not have, it declines everything. */
  Channel of(Communicator comm, int rank) {
    @Nullable Channel[] all = keptBy(comm);
    Channel kept = rank >= 0 && rank < all.length ? all[rank] : null;
    return kept != null ? kept : bind(comm, rank);
  }

  /** Under the lock, when the pml changes. */
  void unbind() {
    bound.forEach(comm -> comm.keepChannels(null));
    bound.clear();
  }

  private Channel bind(Communicator comm, int rank) {
    if (rank < 0 || rank >= comm.remote().size()) {
      return Channel.NONE;
    }
    Channel channel = pml.get().bind(comm, rank);
    bound.add(comm);
    @Nullable Channel[] all = keptBy(comm);
    if (rank >= all.length) { // It grows to the highest rank that has been talked to.
      all = Arrays.copyOf(all, Math.min(2 * rank + 1, comm.remote().size()));
      comm.keepChannels(all);
    }
    all[rank] = channel;
    return channel;
  }

  private static @Nullable Channel[] keptBy(Communicator comm) {
    Object kept = comm.channels();
    return kept == null ? NO_CHANNELS : (Channel[]) kept;
  }
}
