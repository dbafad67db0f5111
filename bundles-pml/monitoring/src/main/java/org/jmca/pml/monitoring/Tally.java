package org.jmca.pml.monitoring;

import org.jmca.base.Context;
import org.jmca.base.Counter;
import org.jmca.spi.Communicator;
import org.jspecify.annotations.Nullable;

/**
 * The counts, kept in the rank's counters so that they outlast a swap of this bundle. Each counter
 * appears with the first message that it counts:
 *
 * <ul>
 *   <li>{@code messages_to_R} and {@code bytes_to_R}: the program's sends to rank R of this job,
 *       with {@code other_jobs} for R if the receiver is of another;
 *   <li>the same with {@code coll_} in front: the library's own messages, as for collectives;
 *   <li>{@code size_N} and {@code coll_size_N}: messages of N to 2N - 1 bytes, N being 0 or a power
 *       of two.
 * </ul>
 */
final class Tally {
  private record Flow(Counter messages, Counter bytes) {}

  private final Context context;
  private final int worldSize;
  private final Kind program;
  private final Kind library;

  Tally(Context context, int worldSize) {
    this.context = context;
    this.worldSize = worldSize;
    this.program = new Kind("");
    this.library = new Kind("coll_");
  }

  void count(Communicator comm, int dest, int tag, long bytes) {
    (tag < 0 ? library : program).count(Math.min(comm.remote().peer(dest), worldSize), bytes);
  }

  private final class Kind {
    private final String prefix;
    private final @Nullable Flow[] flows = new Flow[worldSize + 1];
    private final @Nullable Counter[] sizes = new Counter[Long.SIZE];

    Kind(String prefix) {
      this.prefix = prefix;
    }

    void count(int peer, long bytes) {
      Flow flow = flows[peer];
      if (flow == null) {
        flow = openFlow(peer);
      }
      flow.messages.increment();
      flow.bytes.add(bytes);
      int bits = Long.SIZE - Long.numberOfLeadingZeros(bytes);
      Counter size = sizes[bits];
      if (size == null) {
        size =
            counter("size_" + Long.highestOneBit(bytes), "Messages of this size, up to twice it.");
        sizes[bits] = size;
      }
      size.increment();
    }

    private Flow openFlow(int peer) {
      String to = peer == worldSize ? "other_jobs" : Integer.toString(peer);
      Flow flow =
          new Flow(
              counter("messages_to_" + to, "Messages sent to this peer."),
              counter("bytes_to_" + to, "Bytes of the messages sent to this peer."));
      flows[peer] = flow;
      return flow;
    }

    private Counter counter(String name, String help) {
      return context.counter(prefix + name, help);
    }
  }
}
