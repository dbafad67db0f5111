package org.jmca.itests.easy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Prequest;
import mpi.Request;
import mpi.Status;

/** Futures of requests and of objects, on three ranks. */
final class FutureCases {
  record Point(int x) implements Serializable {}

  private FutureCases() {}

  static void aFutureCompletesWithNoFurtherCall(Intracomm world) throws Exception {
    for (int length : new int[] {1, 500_000}) {
      long[] in = new long[length];
      Request receive = world.iRecv(in, previous(world), 1);
      CompletableFuture<Status> received = receive.toFuture();
      CompletableFuture<Status> sent =
          world.iSend(LongStream.rangeClosed(1, length).toArray(), next(world), 1).toFuture();
      assertThat(received.get().getSource()).isEqualTo(previous(world));
      assertThat(in[length - 1]).isEqualTo(length);
      assertThat(receive.isNull()).isTrue();
      sent.get();
    }
    int[] sum = {world.getRank()};
    assertThat(world.iAllReduce(sum, MPI.SUM).toFuture().thenApply(_ -> sum[0]).get()).isEqualTo(3);
    assertThat(MPI.REQUEST_NULL.toFuture()).isDone();
  }

  static void aCallbackMayWaitForAnotherFutureAndCallMpi(Intracomm world) throws Exception {
    int self = world.getRank();
    CompletableFuture<String> second = world.iRecvObject(self, 2);
    CompletableFuture<String> both =
        world
            .<String>iRecvObject(self, 1)
            .thenApply(
                first -> {
                  try {
                    world.sendObject("b", self, 2);
                    return first + second.join();
                  } catch (MPIException e) {
                    throw new AssertionError(e);
                  }
                });
    world.sendObject("a", self, 1);
    assertThat(both.get()).isEqualTo("ab");
  }

  static void cancellingOrTimingOutLosesNoMessage(Intracomm world) throws Exception {
    int self = world.getRank();
    Request receive = world.iRecv(new int[1], self, 3);
    assertThat(receive.toFuture().cancel(true)).isTrue();
    assertThat(receive.isNull()).isTrue();
    assertThatThrownBy(world.iRecvObject(self, 3).orTimeout(10, TimeUnit.MILLISECONDS)::get)
        .hasCauseInstanceOf(TimeoutException.class);
    Request other = world.iRecv(new int[1], self, 3);
    CompletableFuture<Status> ofOther = other.toFuture();
    other.cancel();
    assertThatThrownBy(ofOther::get).isInstanceOf(CancellationException.class);
    assertThat(world.isSend(new int[1], next(world), 4).toFuture().cancel(true)).isTrue();
    Request sent = world.iSendObject(new Point(1), self, 3);
    assertThat(world.recvObject(Point.class, self, 3)).isEqualTo(new Point(1));
    sent.waitFor();
    for (int round = 0; round < 300; round++) {
      Request sending = world.iSendObject(round, next(world), 5);
      CompletableFuture<Integer> racing = world.iRecvObject(previous(world), 5);
      assertThat(racing.cancel(true) ? world.<Integer>recvObject(previous(world), 5) : racing.get())
          .isEqualTo(round);
      sending.waitFor();
    }
  }

  static void aPersistentRequestHasAFutureForEachStart(Intracomm world) throws Exception {
    int[] in = new int[1];
    try (Prequest receive = world.recvInit(in, previous(world), 6)) {
      for (int round = 0; round < 300; round++) {
        receive.start();
        CompletableFuture<Status> future = receive.toFuture();
        world.send(new int[] {round}, next(world), 6);
        if (round % 2 == 0) {
          future.get();
        } else {
          receive.waitFor();
        }
        assertThat(in[0]).isEqualTo(round);
      }
    }
  }

  static void thousandsOfFuturesNeedFewThreads(Intracomm world) throws Exception {
    List<CompletableFuture<Integer>> all = new ArrayList<>();
    for (int tag = 0; tag < 2000; tag++) {
      all.add(world.iRecvObject(previous(world), tag));
    }
    String ours = "jmca-future-" + world.getRank();
    assertThat(Thread.getAllStackTraces().keySet())
        .filteredOn(thread -> thread.getName().equals(ours))
        .hasSizeLessThan(50);
    for (int tag = 0; tag < 2000; tag++) {
      world.sendObject(tag, next(world), tag);
    }
    assertThat(all.stream().map(CompletableFuture::join).toList())
        .isEqualTo(IntStream.range(0, 2000).boxed().toList());
  }

  static void anErrorFailsTheFuture(Intracomm world) throws Exception {
    int self = world.getRank();
    CompletableFuture<Status> cut = world.iRecv(new int[1], self, 7).toFuture();
    CompletableFuture<Point> mistyped = world.iRecvObject(Point.class, self, 8);
    world.send(new int[2], self, 7);
    world.sendObject(new int[2], self, 8);
    assertThatThrownBy(cut::get).cause().hasMessageContaining("MPI_ERR_TRUNCATE");
    assertThatThrownBy(mistyped::get).cause().hasMessageContaining("sent a int[], not a");
    assertThat(world.iRecvObject(MPI.PROC_NULL, 0).get()).isNull();
    assertThatThrownBy(world.iAllGatherObject(self == 1 ? new Object() : "fine")::get)
        .hasCauseInstanceOf(MPIException.class);
  }

  static void collectivesOnObjectsOverlapAndCopyTheirArguments(Intracomm world) throws Exception {
    int rank = world.getRank();
    List<Integer> changing = new ArrayList<>(List.of(rank));
    var all = world.iAllGatherObject(changing);
    changing.clear();
    var told = world.iBcastObject(rank == 1 ? new Point(7) : null, 1);
    var joined = world.iAllReduceObject("" + rank, String::concat);
    var largest = world.iReduceObject(rank, Math::max, 2);
    var gathered = world.iGatherObject(new Point(rank), 0);
    var dealt = world.iScatterObject(List.of("a", "b", "c"), 0);
    var turned = world.iAllToAllObject(List.of(rank, rank + 10, rank + 20));
    assertThat(world.allGatherObject(rank)).containsExactly(0, 1, 2);
    assertThat(turned.get()).containsExactly(10 * rank, 10 * rank + 1, 10 * rank + 2);
    assertThat(dealt.get()).isEqualTo("abc".substring(rank, rank + 1));
    assertThat(gathered.get())
        .isEqualTo(rank == 0 ? List.of(new Point(0), new Point(1), new Point(2)) : null);
    assertThat(largest.get()).isEqualTo(rank == 2 ? 2 : null);
    assertThat(joined.get()).isEqualTo("012");
    assertThat(told.get()).isEqualTo(new Point(7));
    assertThat(all.get()).containsExactly(List.of(0), List.of(1), List.of(2));
  }

  static void arraysAndStringsTravelAsTheyAre(Intracomm world) throws Exception {
    List<Object> values =
        List.of(
            new byte[] {(byte) 0xAC, (byte) 0xED},
            new boolean[] {true, false},
            new char[] {'x'},
            new short[] {-1},
            new int[0],
            new float[] {1},
            new long[] {2},
            new Random(1).doubles(131_072).toArray(),
            "",
            "plain é?",
            "wide \u4e16 and lone \ud800");
    for (Object value : values) {
      Request sent = world.iSendObject(value, next(world), 9);
      assertThat(Objects.deepEquals(world.recvObject(previous(world), 9), value)).isTrue();
      sent.waitFor();
      CompletableFuture<Object> coming = world.iRecvObject(previous(world), 10);
      world.sendObject(value, next(world), 10);
      assertThat(Objects.deepEquals(coming.get(), value)).isTrue();
      assertThat(
              Objects.deepEquals(world.bcastObject(world.getRank() == 0 ? value : null, 0), value))
          .isTrue();
    }
    double[] changing = new double[100_000];
    Request sent = world.iSendObject(changing, next(world), 11);
    Arrays.fill(changing, 1);
    world.barrier();
    assertThat(world.probe(previous(world), 11).getCount(MPI.DOUBLE)).isEqualTo(changing.length);
    assertThat(Arrays.stream(world.recvObject(double[].class, previous(world), 11)).sum()).isZero();
    sent.waitFor();
  }

  private static int next(Intracomm world) throws MPIException {
    return (world.getRank() + 1) % 3;
  }

  private static int previous(Intracomm world) throws MPIException {
    return (world.getRank() + 2) % 3;
  }
}
