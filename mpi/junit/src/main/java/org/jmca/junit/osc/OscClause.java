package org.jmca.junit.osc;

import static org.jmca.junit.osc.OscWindow.LENGTH;
import static org.jmca.junit.osc.OscWindow.SIZE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jmca.spi.Request;
import org.jmca.spi.datatype.Memory;
import org.jmca.spi.datatype.TypeMap;
import org.jmca.spi.op.Predefined;
import org.jmca.spi.osc.Flavor;
import org.jmca.spi.osc.Signal;

/** The promises of an osc module, each with what puts it to the test. */
enum OscClause {
  A_FLUSH_COMPLETES_PUTS_AND_GETS_OF_ANY_LENGTH(OscClause::putAndGet),
  A_LOCAL_FLUSH_FREES_THE_BUFFER(OscClause::flushLocally),
  ACCUMULATES_ARE_ATOMIC(OscClause::accumulateAtOnce),
  ACCUMULATES_ARE_ATOMIC_WHATEVER_THEIR_TYPE_AND_PLACE(OscClause::accumulateOddValues),
  ONE_MEMBERS_ACCUMULATES_KEEP_THEIR_ORDER(OscClause::accumulateInOrder),
  ONE_COMPARE_AND_SWAP_WINS(OscClause::compareAndSwap),
  AN_EXCLUSIVE_LOCK_KEEPS_OTHERS_WAITING(OscClause::lockExclusively),
  SHARED_LOCKS_ARE_HELD_TOGETHER_EVEN_WHILE_A_WRITER_WAITS(OscClause::shareLocks),
  SIGNALS_ARE_COUNTED_BY_SENDER_AND_KIND(OscClause::signal),
  AN_ACCESS_OUTSIDE_ATTACHED_MEMORY_FAILS_A_FLUSH(OscClause::missTheRegion);

  private static final int MANY = 200;

  @SuppressWarnings("ImmutableEnumChecker") // No check has any state.
  private final Consumer<OscWindow> check;

  OscClause(Consumer<OscWindow> check) {
    this.check = check;
  }

  void checkOn(OscWindow window) {
    check.accept(window);
  }

  private static void putAndGet(OscWindow window) {
    long[][] expected = new long[SIZE][LENGTH];
    Random random = window.random;
    for (int turn = 0; turn < MANY; turn++) {
      OscMember origin = window.member(random.nextInt(SIZE));
      int target = random.nextInt(SIZE);
      long[] values = random.longs(1 + random.nextInt(LENGTH >> random.nextInt(12))).toArray();
      int at = random.nextInt(LENGTH - values.length + 1);
      if (random.nextBoolean()) {
        origin.put(values, target, at);
        System.arraycopy(values, 0, expected[target], at, values.length);
        origin.flush(target);
      } else {
        origin.get(values, target, at);
        origin.flush(target);
        assertArrayEquals(
            Arrays.copyOfRange(expected[target], at, at + values.length),
            values,
            "what a get has loaded");
      }
      assertArrayEquals(
          expected[target], window.member(target).part(), "the target's memory after a flush");
    }
  }

  private static void flushLocally(OscWindow window) {
    long[] values = window.random.longs(LENGTH).toArray();
    long[] buffer = values.clone();
    window.member(0).put(buffer, 1, 0);
    assertNull(window.member(0).tryFlush(1, true));
    Arrays.fill(buffer, 0);
    window.member(0).flush(1);
    assertArrayEquals(values, window.member(1).part(), "the target's memory");
  }

  private static void accumulateAtOnce(OscWindow window) {
    long[] ones = LongStream.generate(() -> 1).limit(LENGTH).toArray();
    List<long[]> formers = new ArrayList<>();
    for (int turn = 0; turn < 4 * SIZE; turn++) {
      formers.add(window.member(turn % SIZE).accumulate(Predefined.SUM, ones, 0, 0));
    }
    window.members.forEach(member -> member.flush(0));
    for (int at : List.of(0, LENGTH / 2, LENGTH - 1)) {
      assertArrayEquals(
          LongStream.range(0, formers.size()).toArray(),
          formers.stream().mapToLong(former -> former[at]).sorted().toArray(),
          "the former values");
      assertEquals(formers.size(), window.member(0).part()[at], "the sum");
    }
  }

  /** Shorts, longs that are not aligned, and an operation that few networks have. */
  private static void accumulateOddValues(OscWindow window) {
    if (window.flavor == Flavor.DYNAMIC) {
      return; // Its memory takes only longs.
    }
    int turns = 5 * SIZE;
    for (int turn = 0; turn < turns; turn++) {
      OscMember origin = window.member(turn % SIZE);
      origin.accumulate(Predefined.SUM, new short[] {1, 1, 1, 1}, TypeMap.SHORT, 0, 0);
      origin.accumulate(
          Predefined.BXOR, new long[] {1L << turn, 1L << (2 * turn)}, TypeMap.LONG, 0, 8);
      origin.accumulate(Predefined.SUM, new long[] {turn}, TypeMap.LONG, 0, 27);
    }
    window.members.forEach(member -> member.flush(0));
    long[] part = window.member(0).part();
    assertEquals(turns * 0x0001_0001_0001_0001L, part[0], "four sums of shorts");
    assertEquals((1L << turns) - 1, part[1], "the bits");
    assertEquals(((1L << (2 * turns)) - 1) / 3, part[2], "every other bit");
    assertEquals(turns * (turns - 1L) / 2, Memory.getLong(part, 27), "the sum that is not aligned");
  }

  private static void accumulateInOrder(OscWindow window) {
    List<long[]> formers = new ArrayList<>();
    for (int turn = 1; turn <= MANY; turn++) {
      long[] operands = new long[turn % 10 == 0 ? LENGTH : 1];
      operands[0] = turn;
      formers.add(window.member(1).accumulate(Predefined.REPLACE, operands, 0, 0));
    }
    window.member(1).flush(0);
    assertArrayEquals(
        LongStream.range(0, MANY).toArray(),
        formers.stream().mapToLong(former -> former[0]).toArray(),
        "the former values");
  }

  private static void compareAndSwap(OscWindow window) {
    List<long[]> formers =
        IntStream.range(0, SIZE)
            .mapToObj(index -> window.member(index).compareAndSwap(index + 1, 0, 2))
            .toList();
    window.members.forEach(member -> member.flush(2));
    long winner = window.member(2).part()[0] - 1;
    assertTrue(winner >= 0, "no value was stored");
    for (int index = 0; index < SIZE; index++) {
      assertEquals(index == winner ? 0 : winner + 1, formers.get(index)[0], "the former value");
    }
  }

  private static void lockExclusively(OscWindow window) {
    for (boolean exclusive : List.of(true, false)) {
      window.await("the first lock", window.member(0).lock(1, true, true));
      Request impatient = window.member(2).lock(1, exclusive, false);
      window.await("a lock that does not wait", impatient);
      assertTrue(impatient.isCancelled(), "a lock was granted beside an exclusive one");
      Request waiting = window.member(1).lock(1, exclusive, true);
      window.fabric.settle();
      assertFalse(waiting.isMet(), "a lock was granted beside an exclusive one");
      window.member(0).unlock(1, true);
      window.await("the lock after an unlock", waiting);
      window.member(1).unlock(1, exclusive);
    }
  }

  private static void shareLocks(OscWindow window) {
    window.await("the first lock", window.member(0).lock(0, false, true));
    Request writer = window.member(1).lock(0, true, true);
    window.fabric.settle();
    window.await("a second shared lock", window.member(2).lock(0, false, true));
    window.member(0).unlock(0, false);
    window.fabric.settle();
    assertFalse(writer.isMet(), "an exclusive lock was granted beside a shared one");
    window.member(2).unlock(0, false);
    window.await("the exclusive lock", writer);
    window.member(1).unlock(0, true);
  }

  private static void signal(OscWindow window) {
    Signal[] kinds = Signal.values();
    long[][] sent = new long[SIZE][kinds.length];
    for (int turn = 0; turn < MANY; turn++) {
      int source = 1 + window.random.nextInt(SIZE - 1);
      int kind = window.random.nextInt(kinds.length);
      window.member(source).signal(0, kinds[kind]);
      sent[source][kind]++;
    }
    window.members.forEach(member -> member.flush(0));
    window.fabric.settle();
    for (int source = 0; source < SIZE; source++) {
      for (int kind = 0; kind < kinds.length; kind++) {
        assertEquals(
            sent[source][kind],
            window.member(0).signals(source, kinds[kind]),
            "the signals " + kinds[kind] + " of member " + source);
      }
    }
  }

  /** In any other window the runtime has checked the range. */
  private static void missTheRegion(OscWindow window) {
    if (window.flavor == Flavor.DYNAMIC) {
      window.member(0).put(new long[] {1, 2}, 1, LENGTH - 1);
      assertNotNull(window.member(0).tryFlush(1, false), "the flush after an access outside");
      assertArrayEquals(new long[LENGTH], window.member(1).part(), "the target's memory");
    }
  }
}
