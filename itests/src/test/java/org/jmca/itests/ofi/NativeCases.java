package org.jmca.itests.ofi;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;
import mpi.Win;
import org.jmca.itests.harness.Cases;

/** Long messages and windows in native memory, which a network reaches by itself. */
final class NativeCases {
  private static final int LONG = (9 << 20) + 3;

  private NativeCases() {}

  static void longMessagesArriveBetweenAnyKindsOfMemory(Intracomm world) throws MPIException {
    int next = (world.getRank() + 1) % world.getSize();
    int before = (world.getRank() + world.getSize() - 1) % world.getSize();
    try (Arena arena = Arena.ofShared()) {
      List<Supplier<MemorySegment>> kinds =
          List.of(
              () -> MemorySegment.ofBuffer(MPI.newByteBuffer(LONG)),
              () -> MemorySegment.ofArray(new byte[LONG]),
              () -> arena.allocate(LONG));
      for (Supplier<MemorySegment> ofSender : kinds) {
        for (Supplier<MemorySegment> ofReceiver : kinds) {
          MemorySegment out = ofSender.get().copyFrom(noise(world.getRank()));
          MemorySegment in = ofReceiver.get();
          Request sent = world.iSend(out, LONG, MPI.BYTE, next, 0);
          world.recv(in, LONG, MPI.BYTE, before, 0);
          sent.waitFor();
          out.fill((byte) 0);
          assertThat(in.mismatch(noise(before))).isEqualTo(-1);
        }
      }
    }
  }

  static void aLentMessageIsCutToItsReceive(Intracomm world) throws MPIException {
    ByteBuffer buffer = MPI.newByteBuffer(LONG);
    MemorySegment memory = MemorySegment.ofBuffer(buffer);
    if (world.getRank() == 0) {
      memory.copyFrom(noise(0));
      world.send(MPI.slice(buffer, 1), LONG - 1, MPI.BYTE, 1, 0);
    } else if (world.getRank() == 1) {
      Cases.fails(
          MPI.ERR_TRUNCATE,
          "bytes",
          () -> world.recv(MPI.slice(buffer, 5), LONG / 2, MPI.BYTE, 0, 0));
      MemorySegment expected = MemorySegment.ofArray(new byte[LONG]);
      MemorySegment.copy(noise(0), 1, expected, 5, LONG / 2);
      assertThat(memory.mismatch(expected)).isEqualTo(-1);
    }
  }

  /** The allocator may give the next arena the same addresses. */
  static void nothingOfAClosedArenaIsSentAgain(Intracomm world) throws MPIException {
    for (int round = 0; round < 8; round++) {
      try (Arena arena = Arena.ofShared()) {
        MemorySegment memory =
            arena.allocate(1 << 20).fill((byte) (world.getRank() == 0 ? round : -1));
        world.bcast(memory, 1 << 20, MPI.BYTE, 0);
        assertThat(memory.mismatch(arena.allocate(1 << 20).fill((byte) round))).isEqualTo(-1);
      }
    }
  }

  static void memoryThatAnArenaCouldCloseIsNeverExposed(Intracomm world) throws MPIException {
    try (Arena arena = Arena.ofShared();
        Win closeable = Win.create(arena.allocate(64), 1, MPI.INFO_NULL, world);
        Win lasting =
            Win.create(MPI.newByteBuffer(world.getRank() * 64), 1, MPI.INFO_NULL, world)) {
      assertThat(closeable.getInfo().get("osc")).isEqualTo("pt2pt");
      assertThat(lasting.getInfo().get("osc")).isEqualTo("rdma");
    }
  }

  static void longAccessesGoFromAndToDirectBuffers(Intracomm world) throws MPIException {
    int next = (world.getRank() + 1) % world.getSize();
    ByteBuffer buffer = MPI.newByteBuffer(LONG);
    MemorySegment memory = MemorySegment.ofBuffer(buffer).copyFrom(noise(next));
    ByteBuffer part = MPI.newByteBuffer(LONG);
    try (Win window = Win.create(part, 1, MPI.INFO_NULL, world)) {
      window.fence(0);
      window.put(buffer, LONG, MPI.BYTE, next, 0, LONG, MPI.BYTE);
      window.fence(0);
      assertThat(MemorySegment.ofBuffer(part).mismatch(noise(world.getRank()))).isEqualTo(-1);
      memory.fill((byte) 0);
      window.get(buffer, LONG, MPI.BYTE, next, 0, LONG, MPI.BYTE);
      window.fence(0);
      assertThat(memory.mismatch(noise(next))).isEqualTo(-1);
    }
  }

  /** Some providers install handlers that would end a JVM here. */
  static void theJvmStillHandlesItsOwnFaults() {
    String[] words = {"word", null};
    int caught = 0;
    for (int i = 0; i < 3_000_000; i++) {
      try {
        int _ = words[i / 2_999_000].length();
      } catch (NullPointerException _) {
        caught++;
      }
    }
    assertThat(caught).isEqualTo(1000);
  }

  private static MemorySegment noise(int seed) {
    byte[] bytes = new byte[LONG];
    new SplittableRandom(seed).nextBytes(bytes);
    return MemorySegment.ofArray(bytes);
  }
}
