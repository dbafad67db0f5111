package org.jmca.junit.btl;

import static org.junit.jupiter.api.Assertions.assertFalse;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Queue;
import java.util.SplittableRandom;
import org.jmca.spi.btl.BtlEndpoint;
import org.jmca.spi.btl.Route;
import org.jmca.spi.datatype.Memory;

/** Sends through one endpoint, and notes what the peer is to expect. */
record Sender(
    TransportRank rank,
    int peer,
    BtlEndpoint endpoint,
    Queue<Fragment> inFlight,
    SplittableRandom random) {

  /** Short lengths are as likely as long ones. */
  int anyLength() {
    int longest = Math.max(endpoint.eagerLimit(), endpoint.maxSendSize());
    int bits = Integer.SIZE - Integer.numberOfLeadingZeros(longest);
    return random.nextInt((longest >> random.nextInt(bits)) + 1);
  }

  /** Polls and sleeps until there is room. */
  void send(int length) {
    boolean[] sent = {false};
    rank.await(() -> sent[0] || (sent[0] = trySendLocked(length)));
  }

  boolean trySend(int length) {
    return rank.locked(() -> trySendLocked(length));
  }

  boolean trySendLocked(int length) {
    Fragment fragment = new Fragment(random.nextInt(Route.TAGS), length, random.nextLong());
    if (length >= BtlEndpoint.THREE_WORDS && random.nextBoolean()) {
      return sendInOneCall(fragment);
    }
    if (!fill(fragment)) {
      return false;
    }
    inFlight.add(fragment);
    endpoint.commit();
    return true;
  }

  /** Overwrites the memory as soon as the endpoint allows it. */
  void lend(int length) {
    Fragment fragment = new Fragment(random.nextInt(Route.TAGS), length, random.nextLong());
    MemorySegment memory = MemorySegment.ofArray(new byte[length]);
    fragment.writeTo(memory, 0);
    inFlight.add(fragment);
    boolean[] lent = {false};
    rank.await(() -> lent[0] || (lent[0] = endpoint.lend(fragment.tag(), memory)));
    rank.await(() -> !endpoint.hasLoans());
    memory.fill((byte) 0);
  }

  /** Returns the memory, which the endpoint has until its loans end. */
  MemorySegment lendNative(int length) {
    Fragment fragment = new Fragment(random.nextInt(Route.TAGS), length, random.nextLong());
    int offset = random.nextInt(Long.BYTES);
    MemorySegment memory = Arena.ofAuto().allocate((long) offset + length);
    fragment.writeTo(memory, offset);
    inFlight.add(fragment);
    boolean[] lent = {false};
    rank.await(
        () -> lent[0] || (lent[0] = endpoint.lendNative(fragment.tag(), memory, offset, length)));
    return memory;
  }

  void assertRefusesLoans() {
    assertFalse(
        rank.locked(() -> endpoint.lend(0, MemorySegment.NULL) || endpoint.hasLoans()),
        "it takes a loan though it says that it does not lend");
  }

  void claimAndAbandon(int length) {
    rank.locked(() -> fill(new Fragment(random.nextInt(Route.TAGS), length, random.nextLong())));
  }

  private boolean sendInOneCall(Fragment fragment) {
    byte[] bytes = fragment.bytes();
    inFlight.add(fragment);
    boolean sent =
        endpoint.send(
            fragment.tag(),
            Memory.getLong(bytes, 0),
            Memory.getLong(bytes, Long.BYTES),
            Memory.getLong(bytes, 2 * Long.BYTES),
            bytes,
            BtlEndpoint.THREE_WORDS,
            bytes.length - BtlEndpoint.THREE_WORDS);
    if (!sent) {
      inFlight.remove(fragment);
    }
    return sent;
  }

  private boolean fill(Fragment fragment) {
    long offset = endpoint.claim(fragment.tag(), fragment.length());
    if (offset == BtlEndpoint.FULL) {
      return false;
    }
    fragment.writeTo(endpoint.buffer().segment(), offset);
    return true;
  }
}
