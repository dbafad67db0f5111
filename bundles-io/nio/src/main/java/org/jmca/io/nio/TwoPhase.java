package org.jmca.io.nio;

import java.lang.foreign.MemorySegment;
import java.util.BitSet;
import java.util.List;
import org.jmca.spi.io.FileGroup;
import org.jspecify.annotations.Nullable;

/**
 * One aggregated access. It goes through the file in rounds. In each, the members take consecutive
 * windows of the file, one each, and trade the pieces that lie in each other's windows.
 *
 * <pre>
 *   file    | a b a b a b | a b a b a b |   (nobody's)   | a b a b a b | ...
 *   window  |   rank a    |   rank b    |                |   rank a    |
 *   round   |             1             |                |             2
 * </pre>
 */
final class TwoPhase implements AutoCloseable {
  private final FileGroup group;
  private final Storage storage;
  private final Payload payload;
  private final List<Share> shares;
  private final int rank;
  private final int size;
  private final long width;
  private final long end;
  private final Workspace workspace;
  private final MemorySegment window;
  private final MemorySegment out;
  private final MemorySegment in;
  private @Nullable Throwable failure;

  TwoPhase(
      FileGroup group,
      Storage storage,
      Payload payload,
      List<Share> shares,
      long width,
      Workspace workspace) {
    this.group = group;
    this.storage = storage;
    this.payload = payload;
    this.shares = shares;
    this.rank = group.comm().rank();
    this.size = shares.size();
    this.width = width;
    this.end = shares.stream().mapToLong(Share::endOffset).max().orElseThrow();
    this.workspace = workspace;
    MemorySegment memory = workspace.take(3 * width + Payload.SLACK);
    this.window = memory.asSlice(0, width);
    this.in = memory.asSlice(width, width);
    this.out = memory.asSlice(2 * width, width + Payload.SLACK);
  }

  void write() {
    BitSet covered = new BitSet((int) width);
    for (long round = roundFrom(0); round < end; round = roundFrom(start(round, size))) {
      long start = start(round, rank);
      covered.clear();
      for (int step = 0; step < size; step++) {
        int to = (rank + step) % size;
        int from = (rank + size - step) % size;
        Share given = part(rank, round, to);
        Share taken = part(from, round, rank);
        attempt(() -> payload.pack(given.position(), given.bytes(), out));
        MemorySegment packed = out.asSlice(0, given.bytes());
        taken.scatter(trade(to, packed, from, taken.bytes()), window, start);
        Pieces.visit(
            taken.view(),
            taken.position(),
            taken.bytes(),
            (at, _, bytes) -> covered.set((int) (at - start), (int) (at - start + bytes)));
      }
      if (failure == null && !covered.isEmpty()) {
        long first = start + covered.nextSetBit(0);
        long last = start + covered.length();
        attempt(() -> storage.writing(first, last, () -> writeCovered(start, covered)));
      }
    }
    throwFailure();
  }

  /** Returns the bytes that this rank has got. */
  long read() {
    for (long round = roundFrom(0); round < end; round = roundFrom(start(round, size))) {
      long start = start(round, rank);
      long stop = start(round, rank + 1);
      attempt(() -> readWanted(start, stop));
      for (int step = 0; step < size; step++) {
        int to = (rank + step) % size;
        int from = (rank + size - step) % size;
        Share taken = part(rank, round, from);
        MemorySegment packed = part(to, round, rank).gather(window, start, out);
        MemorySegment stored = trade(to, packed, from, taken.bytes());
        attempt(() -> payload.unpack(taken.position(), stored));
      }
    }
    throwFailure();
    long bytes = shares.get(rank).bytes();
    payload.convert(bytes);
    return bytes;
  }

  @Override
  public void close() {
    workspace.giveBack();
  }

  /** The first offset from one on at which any member has data. */
  private long roundFrom(long offset) {
    return shares.stream().mapToLong(share -> share.nextOffset(offset)).min().orElseThrow();
  }

  private long start(long round, int aggregator) {
    return round + Math.min(end - round, aggregator * width);
  }

  private Share part(int member, long round, int aggregator) {
    return shares.get(member).within(start(round, aggregator), start(round, aggregator + 1));
  }

  private MemorySegment trade(int to, MemorySegment packed, int from, long expected) {
    if (to == rank) {
      return packed;
    }
    MemorySegment received = in.asSlice(0, expected);
    group.exchange(to, packed, from, received);
    return received;
  }

  private void writeCovered(long start, BitSet covered) {
    for (int from = covered.nextSetBit(0); from >= 0; ) {
      int to = covered.nextClearBit(from);
      storage.write(start + from, window.asSlice(from, to - from));
      from = covered.nextSetBit(to);
    }
  }

  private void readWanted(long start, long stop) {
    long first = roundFrom(start);
    if (first < stop) {
      long last =
          shares.stream().mapToLong(s -> s.within(start, stop).endOffset()).max().orElseThrow();
      MemorySegment wanted = window.asSlice(first - start, last - first);
      long got = storage.reading(first, last, () -> storage.read(first, wanted));
      // It falls short only if somebody has cut the file since the call began.
      wanted.asSlice(got).fill((byte) 0);
    }
  }

  /** After a failure the trading goes on, as the others wait for it. */
  private void attempt(Runnable work) {
    try {
      work.run();
    } catch (RuntimeException | Error e) {
      failure = failure == null ? e : failure;
    }
  }

  private void throwFailure() {
    if (failure instanceof Error error) {
      throw error;
    }
    if (failure instanceof RuntimeException exception) {
      throw exception;
    }
  }
}
