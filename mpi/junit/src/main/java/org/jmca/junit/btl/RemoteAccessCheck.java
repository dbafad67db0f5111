package org.jmca.junit.btl;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.function.BooleanSupplier;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jmca.spi.MpiError;
import org.jmca.spi.btl.RemoteAccess;
import org.jmca.spi.btl.RemoteMemory;
import org.jmca.spi.datatype.Primitive;
import org.jmca.spi.datatype.TypeMap;
import org.jmca.spi.op.Predefined;
import org.jspecify.annotations.Nullable;

/**
 * One rank's part in the check of remote access. Each exposes a sum, a word for the winner of a
 * swap, and a block for each rank, and accesses all that it reaches.
 */
final class RemoteAccessCheck {
  private static final int SUM = 0;
  private static final int WINNER = 8;
  private static final int BLOCKS = 16;
  private static final int BLOCK = 400_003;
  private static final int ADDITIONS = 30;

  private final TransportRank rank;
  private int unfinished;

  private RemoteAccessCheck(TransportRank rank) {
    this.rank = rank;
  }

  static void run(TransportRank rank, @Nullable RemoteAccess access, List<Sender> senders)
      throws IOException {
    if (access != null) {
      new RemoteAccessCheck(rank).check(access, senders);
    }
  }

  private void check(RemoteAccess access, List<Sender> senders) throws IOException {
    Arena owner = Arena.ofShared();
    MemorySegment own = owner.allocate(BLOCKS + (long) rank.size() * BLOCK, Long.BYTES);
    RemoteAccess.Exposure exposure = locked(() -> access.expose(own, owner));
    rank.shared().put("exposure " + rank.index(), exposure.handle());
    rank.meet();
    for (Sender sender : senders) {
      byte[] handle = (byte[]) requireNonNull(rank.shared().get("exposure " + sender.peer()));
      RemoteMemory memory = locked(() -> access.attach(rank.peer(sender.peer()), handle));
      putAndGet(memory, MemorySegment.ofArray(new byte[BLOCK]), Arena.ofAuto().allocate(BLOCK), -1);
      putAndGet(
          memory,
          Arena.ofAuto().allocate(BLOCK),
          MemorySegment.ofArray(new byte[BLOCK]),
          rank.index());
      update(memory, sender.peer());
    }
    rank.meet();
    List<Integer> origins =
        IntStream.range(0, rank.size()).filter(rank::isReachedBy).boxed().toList();
    for (int origin : origins) {
      new Fragment(0, BLOCK, origin)
          .assertIs("a put", 0, own.asSlice(BLOCKS + (long) origin * BLOCK, BLOCK));
    }
    assertEquals((long) ADDITIONS * origins.size(), own.get(JAVA_LONG, SUM), "the sum");
    assertEquals(
        rank.shared().get("winner at " + rank.index()),
        own.get(JAVA_LONG, WINNER),
        "the winner of the swaps");
    var _ =
        rank.locked(
            () -> {
              exposure.withdraw();
              return true;
            });
    assertFalse(owner.scope().isAlive(), "the memory's owner is open after its exposure");
  }

  private void putAndGet(RemoteMemory memory, MemorySegment out, MemorySegment in, long seed) {
    Fragment block = new Fragment(0, BLOCK, seed);
    block.writeTo(out, 0);
    long at = BLOCKS + (long) rank.index() * BLOCK;
    move(
        done ->
            memory.put(
                at + done,
                new RemoteMemory.Local(out, 0, TypeMap.BYTE),
                done,
                BLOCK - done,
                this::completed));
    move(
        done ->
            memory.get(
                at + done,
                new RemoteMemory.Local(in, 0, TypeMap.BYTE),
                done,
                BLOCK - done,
                this::completed));
    block.assertIs("a get", 0, in);
  }

  private void move(LongUnaryOperator piece) {
    long[] done = {0};
    while (done[0] < BLOCK) {
      begin(
          () -> {
            long taken = piece.applyAsLong(done[0]);
            done[0] += taken;
            return taken > 0;
          });
    }
    rank.await(() -> unfinished == 0);
  }

  private void update(RemoteMemory memory, int target) {
    List<long[]> formers = Stream.generate(() -> new long[1]).limit(ADDITIONS).toList();
    for (long[] former : formers) {
      begin(
          () ->
              memory.fetchAndOp(
                  SUM,
                  Predefined.SUM,
                  Primitive.LONG,
                  word(1),
                  MemorySegment.ofArray(former),
                  this::completed));
    }
    long[] beforeSwap = {-1};
    begin(
        () ->
            memory.compareAndSwap(
                WINNER,
                Primitive.LONG,
                word(0),
                word(rank.index() + 1L),
                MemorySegment.ofArray(beforeSwap),
                this::completed));
    rank.await(() -> unfinished == 0);
    assertEquals(
        ADDITIONS,
        formers.stream().map(former -> former[0]).distinct().count(),
        "different former values");
    if (beforeSwap[0] == 0) {
      assertNull(
          rank.shared().put("winner at " + target, rank.index() + 1L), "another swap has won too");
    }
  }

  private void begin(BooleanSupplier operation) {
    boolean[] began = {false};
    rank.await(() -> began[0] || (began[0] = operation.getAsBoolean()));
    unfinished++;
  }

  private void completed(@Nullable MpiError error) {
    assertNull(error, "the error of an access");
    unfinished--;
  }

  private <T> T locked(Callable<T> call) throws IOException {
    FutureTask<T> task = new FutureTask<>(call);
    var _ =
        rank.locked(
            () -> {
              task.run();
              return true;
            });
    if (task.state() == Future.State.FAILED) {
      throw new IOException(task.exceptionNow());
    }
    return task.resultNow();
  }

  private static MemorySegment word(long value) {
    return MemorySegment.ofArray(new long[] {value});
  }
}
