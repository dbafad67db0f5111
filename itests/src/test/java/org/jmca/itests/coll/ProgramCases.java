package org.jmca.itests.coll;

import static mpi.MPI.ANY_SOURCE;
import static mpi.MPI.ANY_TAG;
import static mpi.MPI.INT;
import static mpi.MPI.PROC_NULL;
import static mpi.MPI.SUM;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jmca.itests.harness.Cases.fails;
import static org.jmca.itests.harness.Ints.BLANK;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import mpi.Datatype;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Op;
import mpi.Prequest;
import mpi.Request;
import mpi.UserFunction;
import org.jmca.itests.harness.Ints;
import org.jmca.itests.harness.Ints.Kind;

/** Collectives as programs mix them, and as they get them wrong. */
final class ProgramCases {
  private ProgramCases() {}

  static void aWrongArgumentHasItsClassAndMovesNothing(Intracomm world) throws MPIException {
    int size = world.getSize();
    int[] data = new int[size];
    int[] ones = IntStream.range(0, size).map(_ -> 1).toArray();
    int[] places = IntStream.range(0, size).toArray();
    int[] negative = IntStream.range(0, size).map(rank -> rank == 1 ? -1 : 1).toArray();
    Datatype loose = Datatype.createContiguous(1, INT);
    Datatype derived = Datatype.createContiguous(1, INT);
    derived.commit();
    // Only one rank errs, so a call that took a number or sent a byte would spoil the next.
    for (Forms form : world.getRank() == 1 ? Forms.values() : new Forms[0]) {
      fails(MPI.ERR_ROOT, "root " + size, () -> form.call(world, "bcast", data, 1, INT, size));
      fails(MPI.ERR_ROOT, "-4", () -> form.call(world, "gather", data, 1, INT, MPI.ROOT));
      fails(MPI.ERR_ROOT, "-2", () -> form.call(world, "reduce", data, 1, INT, SUM, PROC_NULL));
      fails(MPI.ERR_COUNT, "-1", () -> form.call(world, "allGather", data, -1, INT));
      fails(MPI.ERR_COUNT, "-1", () -> form.call(world, "scatter", data, -1, INT, 0));
      fails(MPI.ERR_COUNT, "-1", () -> form.call(world, "reduceScatter", data, negative, INT, SUM));
      fails(MPI.ERR_COUNT, "-1", () -> form.call(world, "allGatherv", data, negative, places, INT));
      fails(MPI.ERR_ARG, "counts", () -> form.call(world, "allGatherv", data, null, places, INT));
      fails(MPI.ERR_ARG, "displ", () -> form.call(world, "allToAllv", data, ones, new int[1], INT));
      fails(MPI.ERR_ARG, "", () -> form.call(world, "reduceScatter", data, data, null, INT, SUM));
      fails(MPI.ERR_TYPE, "commit", () -> form.call(world, "bcast", data, 1, loose, 0));
      fails(MPI.ERR_OP, "", () -> form.call(world, "allReduce", data, 1, MPI.FLOAT, MPI.BAND));
      fails(MPI.ERR_OP, "", () -> form.call(world, "scan", data, 1, INT, MPI.MAXLOC));
      fails(MPI.ERR_OP, "", () -> form.call(world, "exScan", data, 1, derived, SUM));
      fails(MPI.ERR_OP, "", () -> form.call(world, "allReduce", data, 1, INT, MPI.REPLACE));
      fails(MPI.ERR_OP, "", () -> form.call(world, "reduce", data, 1, INT, MPI.NO_OP, 0));
      fails(MPI.ERR_BUFFER, "null", () -> form.call(world, "allReduce", data, null, 1, INT, SUM));
      fails(MPI.ERR_BUFFER, "lacks", () -> form.call(world, "gatherv", data, 1, INT, 1));
      fails(
          MPI.ERR_TOPOLOGY,
          "topology",
          () -> form.call(world, "neighborAllGather", data, 1, INT, data, 1, INT));
      assertThatThrownBy(() -> form.call(world, "allGather", data, 2, INT))
          .isInstanceOf(ArrayIndexOutOfBoundsException.class);
      assertThatThrownBy(() -> form.call(world, "gatherv", data, ones, negative, INT, 1))
          .isInstanceOf(ArrayIndexOutOfBoundsException.class);
    }
    world.allGather(new int[] {world.getRank()}, 1, INT, data, 1, INT);
    assertThat(data).isEqualTo(places);
    Request barrier = world.iBarrier();
    fails(MPI.ERR_REQUEST, "barrier on MPI_COMM_WORLD", barrier::cancel);
    barrier.waitFor();
  }

  static void aBlockThatIsTooLongIsTruncationAtItsReceiver(Intracomm world) throws MPIException {
    int[] data = new int[2 * world.getSize()];
    int[] ones = IntStream.range(0, world.getSize()).map(_ -> 1).toArray();
    int[] places = IntStream.range(0, world.getSize()).toArray();
    if (world.getRank() == 0) {
      fails(
          MPI.ERR_TRUNCATE, "rank 1 sent 8 bytes", () -> world.gatherv(data, ones, places, INT, 0));
    } else {
      world.gatherv(data, world.getRank() == 1 ? 2 : 1, INT, 0);
    }
  }

  /** There are more communicators, and more calls, than it takes coll/sm to change its ways. */
  static void allReduceGivesTheSameBitsEverywhereAndEveryTime(Intracomm world) throws MPIException {
    Random random = new Random(world.getRank());
    double[] own =
        random.doubles(100_000).map(x -> Math.scalb(x - 0.5, random.nextInt(9))).toArray();
    List<Intracomm> comms = new ArrayList<>();
    Map<String, Integer> hashes = new TreeMap<>();
    for (int round = 0; round < 12; round++) {
      if (round % 2 == 0) {
        comms.add(world.dup());
      }
      for (Forms form : Forms.values()) {
        for (int count : new int[] {50, 3000, own.length}) {
          double[] sums = Arrays.copyOf(own, count);
          form.call(comms.getLast(), "allReduce", sums, count, MPI.DOUBLE, SUM);
          assertThat(hashes.computeIfAbsent(form + " " + count, _ -> Arrays.hashCode(sums)))
              .as("%s of %d in round %d", form, count, round)
              .isEqualTo(Arrays.hashCode(sums));
        }
      }
      for (int call = 0; call < 40 && round % 2 == 0; call++) {
        comms.getLast().barrier();
      }
    }
    assertThat(world.allGatherObject(hashes)).containsOnly(hashes);
    for (Intracomm comm : comms) {
      comm.free();
    }
  }

  /** Writing one number's digits after another's is associative, and shows the order. */
  static void oneUserOperationKeepsTheRanksOrderInEveryReduction(Intracomm world)
      throws MPIException {
    Op append =
        new Op(
            new UserFunction() {
              @Override
              public void call(Object in, Object inOut, int count, Datatype type) {
                for (int i = 0; i < 2 * count; i += 2) {
                  ((int[]) inOut)[i] = Integer.parseInt(((int[]) in)[i] + "" + ((int[]) inOut)[i]);
                }
              }
            },
            false);
    Datatype even = Datatype.createResized(INT, 0, 2 * Integer.BYTES);
    even.commit();
    int rank = world.getRank();
    int size = world.getSize();
    for (Forms form : Forms.values()) {
      for (int n : new int[] {1, 5000}) {
        Ints own = Kind.ARRAY.of(2 * n * size, i -> i % 2 == 0 ? rank + 1 : 0);
        for (String function : List.of("allReduce", "scan", "reduceScatterBlock", "reduce")) {
          Ints result = Kind.DIRECT.blank(2 * n);
          if (function.equals("reduce")) {
            form.call(world, function, own.buffer(), result.buffer(), n, even, append, 1);
            world.bcast(result.buffer(), n, even, 1);
          } else {
            form.call(world, function, own.buffer(), result.buffer(), n, even, append);
          }
          int digits =
              Integer.parseInt("123456789", 0, function.equals("scan") ? rank + 1 : size, 10);
          result.expect(function, i -> i % 2 == 0 ? digits : BLANK);
        }
      }
    }
  }

  static void manyAreInFlightAndCompleteInAnyOrder(Intracomm world) throws MPIException {
    int size = world.getSize();
    Request stranger = world.iRecv(new int[1], 1, INT, ANY_SOURCE, ANY_TAG);
    int[] kept = new int[1];
    Prequest persistent = world.allReduceInit(kept, 1, INT, SUM);
    for (int round = 0; round < 3; round++) {
      List<Request> requests = new ArrayList<>();
      int[][] data = new int[40][];
      for (int i = 0; i < data.length; i++) {
        data[i] = new int[i % 5 == 0 ? 20_000 : 1];
        data[i][0] = i;
        requests.add(world.iAllReduce(data[i], data[i].length, INT, SUM));
        if (i == world.getRank()) {
          kept[0] = round;
          persistent.start();
          requests.add(persistent);
        }
      }
      world.barrier();
      Collections.shuffle(requests, new Random(world.getRank()));
      for (Request request : requests) {
        request.waitFor();
      }
      assertThat(IntStream.range(0, data.length)).allMatch(i -> data[i][0] == i * size);
      assertThat(kept).containsExactly(round * size);
    }
    persistent.free();
    stranger.cancel();
    assertThat(stranger.waitStatus().isCancelled()).as("a wildcard sees no collective").isTrue();
  }

  static void aCollectiveAdvancesDuringABlockingReceive(Intracomm world) throws MPIException {
    Request barrier = world.iBarrier();
    if (world.getRank() == 0) {
      barrier.waitFor();
      for (int rank = 1; rank < world.getSize(); rank++) {
        world.send(null, 0, INT, rank, 0);
      }
    } else {
      world.recv(null, 0, INT, 0, 0);
      barrier.waitFor();
    }
  }

  static void aTransposeByDatatypes(Intracomm world) throws MPIException {
    int size = world.getSize();
    int rank = world.getRank();
    int rows = 4;
    try (Datatype strided = Datatype.createVector(rows, 1, size, INT);
        Datatype column = Datatype.createResized(strided, 0, Integer.BYTES)) {
      column.commit();
      Ints matrix = Kind.ARRAY.blank(rows * size);
      int[] own = IntStream.range(0, rows).map(row -> row * size + rank).toArray();
      world.allGather(own, rows, INT, matrix.buffer(), 1, column);
      matrix.expect("columns", i -> i);
      int[] back = new int[rows];
      world.scatter(matrix.buffer(), 1, column, back, rows, INT, 1);
      assertThat(back).isEqualTo(own);
    }
  }
}
