package org.jmca.junit.pml;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import org.jmca.base.Mca;
import org.jmca.junit.kit.SimulatedFabric;
import org.jmca.spi.pml.ReceiveRequest;
import org.jmca.spi.pml.SendRequest;
import org.jmca.spi.pml.Transfer;

/** The ranks of one clause, and the calls that it makes on them. */
final class PmlJob {
  static final int SIZE = 3;

  final SimulatedFabric fabric;
  final Random random;
  final List<PmlRank> ranks = new ArrayList<>();

  PmlJob(SimulatedFabric fabric, Random random, Supplier<Mca> newMca, int components) {
    this.fabric = fabric;
    this.random = random;
    for (int index = 0; index < SIZE; index++) {
      ranks.add(new PmlRank(fabric.rank(index), newMca.get(), components));
    }
  }

  PmlRank rank(int index) {
    return ranks.get(index);
  }

  byte[] bytes(int length) {
    byte[] bytes = new byte[length];
    random.nextBytes(bytes);
    return bytes;
  }

  void await(Transfer... transfers) {
    for (Transfer transfer : transfers) {
      fabric.runUntil(transfer + " does not complete", transfer::isMet);
    }
  }

  /** Waits for both, and compares what the one got with what the other sent. */
  void assertMatch(SendRequest send, ReceiveRequest receive) {
    await(send, receive);
    assertNull(send.error());
    assertNull(receive.error());
    assertEquals(send.comm().rank(), receive.matchedSource(), () -> "the source of " + receive);
    assertEquals(send.tag(), receive.matchedTag(), () -> "the tag of " + receive);
    assertEquals(send.signature(), receive.matchedSignature(), () -> "the signature of " + receive);
    assertArrayEquals(
        (byte[]) send.base(),
        Arrays.copyOf((byte[]) receive.base(), (int) receive.end()),
        () -> "the bytes of " + receive);
  }

  /** Every rank hands over to a new module. */
  void swap() {
    fabric.whilePaused(() -> ranks.forEach(PmlRank::swap));
  }

  void finish() {
    fabric.settle();
    ranks.forEach(PmlRank::finish);
  }
}
