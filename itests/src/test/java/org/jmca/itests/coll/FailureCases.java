package org.jmca.itests.coll;

import static mpi.MPI.INT;
import static mpi.MPI.SUM;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.jmca.itests.harness.Cases.fails;

import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import mpi.Datatype;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Op;
import mpi.Prequest;
import mpi.UserFunction;

/** A collective that fails on one rank, or about which ranks disagree, gives no wrong value. */
final class FailureCases {
  private static final int LONG = 50_000;

  private FailureCases() {}

  static void anOperationThatThrowsFailsAllWhoNeedItsResult(Intracomm world) throws MPIException {
    Op exact =
        new Op(
            new UserFunction() {
              @Override
              public void call(Object in, Object inOut, int count, Datatype type) {
                int[] sums = (int[]) inOut;
                Arrays.setAll(sums, i -> Math.addExact(((int[]) in)[i], sums[i]));
              }
            },
            true);
    int last = world.getSize() - 1;
    for (Forms form : Forms.values()) {
      for (int count : new int[] {1, LONG}) {
        int[] own = new int[count];
        own[count - 1] = world.getRank() >= last - 1 ? Integer.MAX_VALUE : 0;
        int[] sum = new int[count];
        fails(MPI.ERR_OP, "", () -> form.call(world, "allReduce", own, sum, count, INT, exact));
        Throwable inReduce =
            catchThrowable(() -> form.call(world, "reduce", own, sum, count, INT, exact, 0));
        Throwable inScan =
            catchThrowable(() -> form.call(world, "scan", own, sum, count, INT, exact));
        if (world.getRank() == 0 || world.getRank() == last) {
          assertThat(world.getRank() == 0 ? inReduce : inScan).hasMessageContaining("MPI_ERR_OP");
        }
        requireUsable(world);
      }
    }
  }

  static void aBlockOfTheWrongLengthFailsAllWhoWouldGetIt(Intracomm world) throws MPIException {
    int size = world.getSize();
    int[] all = new int[2 * size];
    int[] twos = IntStream.range(0, size).map(_ -> 2).toArray();
    int[] places = IntStream.range(0, size).map(rank -> 2 * rank).toArray();
    for (Forms form : Forms.values()) {
      for (int wrong : new int[] {1, 3}) {
        int count = world.getRank() == 1 ? wrong : 2;
        int[] own = new int[count];
        fails(
            MPI.ERR_TRUNCATE,
            "",
            () -> form.call(world, "allGatherv", own, count, INT, all, twos, places, INT));
        fails(
            MPI.ERR_TRUNCATE,
            "",
            () -> form.call(world, "allGather", own, count, INT, all, 2, INT));
        requireUsable(world);
      }
    }
  }

  static void roomThatAllRanksLeaveIsUntouched(Intracomm world) throws MPIException {
    int size = world.getSize();
    int[] own = new int[size];
    Arrays.fill(own, world.getRank());
    for (Forms form : Forms.values()) {
      for (String function : List.of("allGather", "allToAll")) {
        int[] all = new int[2 * size];
        Arrays.fill(all, -1);
        form.call(world, function, own, 1, INT, all, 2, INT);
        assertThat(all)
            .isEqualTo(IntStream.range(0, 2 * size).map(i -> i % 2 == 0 ? i / 2 : -1).toArray());
      }
    }
  }

  /** Long data waits for its receive, so nobody returns unless the receiver discards it. */
  static void dataOfAnotherCallIsAnErrorAndHoldsNobodyUp(Intracomm world) throws MPIException {
    boolean isRoot = world.getRank() == 0;
    for (Forms form : Forms.values()) {
      for (int count : new int[] {1, LONG}) {
        try (Intracomm fresh = world.dup()) {
          int[] data = new int[count * world.getSize()];
          if (isRoot) {
            fails(
                MPI.ERR_OTHER,
                "is in reduce, but rank 0 is in gather",
                () -> form.call(fresh, "gather", data, count, INT, 0));
          } else {
            Throwable _ =
                catchThrowable(() -> form.call(fresh, "reduce", data, count, INT, SUM, 0));
          }
          Throwable error =
              catchThrowable(
                  () -> form.call(fresh, "bcast", data, isRoot ? count : count + 1, INT, 0));
          if (!isRoot) {
            assertThat(error).hasMessageContaining("MPI_ERR_TRUNCATE");
          }
          requireUsable(fresh);
        }
      }
    }
  }

  static void aPersistentRequestThatFellOutOfStepKeepsFailing(Intracomm world) throws MPIException {
    try (Prequest sum = world.allReduceInit(new int[2], world.getRank() == 0 ? 1 : 2, INT, SUM)) {
      sum.start();
      fails(MPI.ERR_TRUNCATE, "", sum::waitFor);
      sum.start();
      fails(MPI.ERR_REQUEST, "make a new request", sum::waitFor);
    }
  }

  static void anErrorInAnObjectsCodeFailsAllWhoNeedIt(Intracomm world) throws MPIException {
    Fragile own = new Fragile(world.getRank() == 1, false);
    List<Throwable> errors =
        Arrays.asList(
            catchThrowable(
                () ->
                    world.allReduceObject(
                        1,
                        (_, _) -> {
                          throw new AssertionError("mine");
                        })),
            catchThrowable(
                () -> world.allReduceObject(new Fragile(false, world.getRank() == 1), (a, _) -> a)),
            catchThrowable(() -> world.allGatherObject(own)),
            catchThrowable(() -> world.bcastObject(own, 1)),
            catchThrowable(() -> world.allToAllObject(Collections.nCopies(world.getSize(), own))));
    for (Throwable error : errors) {
      assertThat(error).isInstanceOfAny(AssertionError.class, MPIException.class);
      assertThat(error.getMessage()).containsAnyOf("mine", "where the call has failed");
    }
    assertThat(world.allReduceObject(1, Integer::sum)).isEqualTo(world.getSize());
  }

  static void anObjectOfAnotherCallIsAnError(Intracomm world) throws MPIException {
    if (world.getRank() == 0) {
      fails(MPI.ERR_OTHER, "is in reduce, but rank 0 is in gather", () -> world.gatherObject(0, 0));
    } else {
      Throwable _ = catchThrowable(() -> world.reduceObject(new int[LONG], (a, _) -> a, 0));
    }
    // Each takes itself for the root, so nothing is received, now or by a later call.
    assertThat(world.bcastObject("stray", world.getRank())).isEqualTo("stray");
    assertThat(world.bcastObject("meant", 0)).isEqualTo("meant");
  }

  private static void requireUsable(Intracomm comm) throws MPIException {
    int[] count = {1};
    comm.allReduce(count, 1, INT, SUM);
    assertThat(count).containsExactly(comm.getSize());
  }

  private static final class Fragile implements Serializable {
    private static final long serialVersionUID = 1;
    private final boolean breaksWriter;
    private final boolean breaksReader;

    Fragile(boolean breaksWriter, boolean breaksReader) {
      this.breaksWriter = breaksWriter;
      this.breaksReader = breaksReader;
    }

    private void writeObject(ObjectOutputStream out) throws IOException {
      if (breaksWriter) {
        throw new AssertionError("mine");
      }
      out.defaultWriteObject();
    }

    private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
      in.defaultReadObject();
      if (breaksReader) {
        throw new AssertionError("mine");
      }
    }
  }
}
