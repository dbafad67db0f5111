package org.jmca.itests.messages;

import static mpi.MPI.ANY_TAG;
import static mpi.MPI.INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ReadOnlyBufferException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BiFunction;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;
import org.jmca.itests.harness.Cases;
import org.jmca.itests.harness.Ints;
import org.jmca.itests.harness.Ints.Kind;

/**
 * The short path against the general one. Memory that an arena can close always takes the general
 * path, so each script runs on both and must see the same.
 */
final class ShortPathCases {
  private static final int[] COUNTS = {0, 1, 2, 3, 7, 8, 9, 14, 15, 200, 4090, 4091, 9000};
  private static final int ROUNDS = 400;
  private static final int BATCH = 6;

  private record Letter(int comm, int tag, int count) {}

  private ShortPathCases() {}

  static void receivesSeeWhatRequestsWouldSee(Intracomm world) throws Exception {
    try (Intracomm other = world.dup();
        Arena arena = Arena.ofShared()) {
      List<Intracomm> comms = List.of(world, other);
      List<String> general = messages(comms, (count, _) -> Ints.in(arena, count));
      List<String> direct = messages(comms, (count, kind) -> Kind.number(kind).blank(count));
      assertThat(direct).isEqualTo(general).hasSize(ROUNDS * BATCH / 2);
    }
  }

  /** In each round one rank sends a batch, and the other receives it in any order and manner. */
  private static List<String> messages(
      List<Intracomm> comms, BiFunction<Integer, Integer, Ints> memory) throws MPIException {
    Random random = new Random(13);
    int rank = comms.getFirst().getRank();
    List<String> seen = new ArrayList<>();
    for (int round = 0; round < ROUNDS; round++) {
      List<Letter> batch = new ArrayList<>();
      for (int i = 0; i < BATCH; i++) {
        batch.add(
            new Letter(
                random.nextInt(4) / 3, random.nextInt(3), COUNTS[random.nextInt(COUNTS.length)]));
      }
      Random choices = new Random(random.nextLong());
      if (round % 2 == rank) {
        List<Request> sends = new ArrayList<>();
        for (Letter letter : batch) {
          int salt = round + sends.size();
          Ints data = memory.apply(letter.count(), salt).fill(i -> i + salt);
          sends.add(
              comms
                  .get(letter.comm())
                  .iSend(data.buffer(), letter.count(), INT, 1 - rank, letter.tag()));
        }
        Request.waitAll(sends.toArray(Request[]::new));
      } else {
        receive(comms, batch, choices, memory, seen);
      }
      comms.getFirst().barrier();
    }
    return seen;
  }

  private static void receive(
      List<Intracomm> comms,
      List<Letter> batch,
      Random choices,
      BiFunction<Integer, Integer, Ints> memory,
      List<String> seen)
      throws MPIException {
    int peer = 1 - comms.getFirst().getRank();
    Map<Request, Ints> posted = new LinkedHashMap<>();
    while (!batch.isEmpty()) {
      Letter wanted = batch.get(choices.nextInt(4) == 0 ? choices.nextInt(batch.size()) : 0);
      int tag = choices.nextInt(4) == 0 ? ANY_TAG : wanted.tag();
      Letter next =
          batch.stream()
              .filter(each -> each.comm() == wanted.comm() && (tag == ANY_TAG || each.tag() == tag))
              .findFirst()
              .orElseThrow();
      batch.remove(next);
      boolean posts = choices.nextInt(5) == 0;
      int room = Math.max(0, next.count() + choices.nextInt(posts ? 0 : -1, 4));
      Ints in = memory.apply(room + 1, choices.nextInt(100));
      Intracomm comm = comms.get(next.comm());
      if (posts) {
        posted.put(comm.iRecv(in.buffer(), room, INT, peer, tag), in);
      } else if (room < next.count()) {
        Cases.fails(
            MPI.ERR_TRUNCATE, "has room for", () -> comm.recv(in.buffer(), room, INT, peer, tag));
        seen.add("truncated " + digest(in));
      } else {
        seen.add(comm.recv(in.buffer(), room, INT, peer, tag) + digest(in));
      }
    }
    for (Map.Entry<Request, Ints> each : posted.entrySet()) {
      seen.add(each.getKey().waitStatus() + digest(each.getValue()));
    }
  }

  static void mistakesAreFoundOnceThePathIsWarm(Intracomm world) throws MPIException {
    int[] one = {1};
    int rank = world.getRank();
    for (int round = 0; round < 50; round++) {
      world.allReduce(one, 1, INT, MPI.MAX);
      world.sendRecvReplace(one, 1, INT, rank, 0, rank, 0);
    }
    Cases.fails(MPI.ERR_RANK, "destination 99", () -> world.send(one, 1, INT, 99, 0));
    Cases.fails(MPI.ERR_TAG, "-5", () -> world.send(one, 1, INT, rank, -5));
    Cases.fails(MPI.ERR_TAG, "-5", () -> world.recv(one, 1, INT, rank, -5));
    Cases.fails(MPI.ERR_COUNT, "-1", () -> world.recv(one, -1, INT, rank, 0));
    Cases.fails(MPI.ERR_ROOT, "99", () -> world.bcast(one, 1, INT, 99));
    Cases.fails(MPI.ERR_OP, "BAND", () -> world.allReduce(new double[1], 1, MPI.DOUBLE, MPI.BAND));
    Cases.fails(MPI.ERR_TYPE, "longs", () -> world.allReduce(new long[1], 1, INT, MPI.SUM));
    assertThatThrownBy(() -> world.send(one, 2, INT, rank, 0))
        .isInstanceOf(ArrayIndexOutOfBoundsException.class);
    assertThatThrownBy(
            () -> world.allReduce(MPI.newIntBuffer(1).asReadOnlyBuffer(), 1, INT, MPI.SUM))
        .isInstanceOf(ReadOnlyBufferException.class);
    Arena arena = Arena.ofShared();
    ByteBuffer closed = arena.allocate(Integer.BYTES).asByteBuffer();
    arena.close();
    assertThatThrownBy(() -> world.send(closed, 1, INT, rank, 0))
        .isInstanceOf(IllegalStateException.class);
  }

  private static String digest(Ints data) {
    return " " + Arrays.hashCode(data.memory().toArray(ValueLayout.JAVA_BYTE));
  }
}
