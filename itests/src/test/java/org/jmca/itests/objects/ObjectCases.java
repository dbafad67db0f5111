package org.jmca.itests.objects;

import static mpi.MPI.ANY_SOURCE;
import static mpi.MPI.ANY_TAG;
import static mpi.MPI.INT;
import static mpi.MPI.PROC_NULL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jmca.itests.harness.Cases.fails;

import java.io.Serializable;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;
import mpi.Status;
import org.jmca.itests.harness.Threads;

/** Objects as messages, on three ranks. The JVM's filter rejects {@link Forbidden}. */
final class ObjectCases {
  record Point(int x, String label) implements Serializable {}

  record Forbidden() implements Serializable {}

  record Link(Link next) implements Serializable {}

  private ObjectCases() {}

  static void anObjectOfAnySizeIsOneMessage(Intracomm world) throws MPIException {
    int next = (world.getRank() + 1) % 3;
    int previous = (world.getRank() + 2) % 3;
    for (int length : new int[] {0, 100, 3_000_000}) {
      List<int[]> value = new ArrayList<>(List.of(IntStream.range(0, length).toArray()));
      Request sent = world.iSendObject(value, next, length);
      int[] expected = value.removeFirst();
      int bytes = world.probe(ANY_SOURCE, ANY_TAG).getCount(MPI.BYTE);
      var received = world.recvObjectWithStatus(List.class, ANY_SOURCE, ANY_TAG);
      assertThat(Arrays.mismatch((int[]) received.value().getFirst(), expected)).isNegative();
      Status status = received.status();
      assertThat(List.of(status.getSource(), status.getTag(), status.getCount(MPI.BYTE)))
          .containsExactly(previous, length, bytes);
      sent.waitFor();
    }
    world.sendObject(null, next, 0);
    world.sendObject("lost", PROC_NULL, 0);
    assertThat(world.recvObject(String.class, previous, 0)).isNull();
    assertThat(world.recvObject(String.class, PROC_NULL, 0)).isNull();
  }

  static void threadsNeverGetEachOthersHalves(Intracomm world) throws Exception {
    AtomicLong total = new AtomicLong();
    int next = (world.getRank() + 1) % 3;
    Threads.run(
        Thread.ofVirtual(),
        8,
        thread -> {
          Request sent = world.iSendObject("x".repeat(10_000 * thread), next, 0);
          total.addAndGet(world.recvObject(String.class, ANY_SOURCE, ANY_TAG).length());
          sent.waitFor();
        });
    assertThat(total).hasValue(280_000);
  }

  static void collectivesKeepTheRanksOrder(Intracomm world) throws MPIException {
    int rank = world.getRank();
    List<Point> all = List.of(new Point(0, "p"), new Point(1, "p"), new Point(2, "p"));
    for (int root = 0; root < 3; root++) {
      boolean isRoot = rank == root;
      assertThat(world.bcastObject(isRoot ? all : null, root)).isEqualTo(all);
      assertThat(world.gatherObject(all.get(rank), root)).isEqualTo(isRoot ? all : null);
      assertThat(world.scatterObject(isRoot ? all : null, root)).isEqualTo(all.get(rank));
      assertThat(world.reduceObject("" + rank, String::concat, root))
          .isEqualTo(isRoot ? "012" : null);
    }
    assertThat(world.allGatherObject(all.get(rank))).isEqualTo(all);
    assertThat(world.allToAllObject(List.of(rank, 10 + rank, 20 + rank)))
        .containsExactly(10 * rank, 10 * rank + 1, 10 * rank + 2);
    assertThat(world.allReduceObject(("" + rank).repeat(50_000), String::concat))
        .isEqualTo("0".repeat(50_000) + "1".repeat(50_000) + "2".repeat(50_000));
    assertThat(MPI.COMM_SELF.allReduceObject(rank, Integer::sum)).isEqualTo(rank);
  }

  static void collectivesCrossAnIntercommunicator(Intracomm world) throws MPIException {
    int rank = world.getRank();
    try (Intracomm part = world.split(rank == 0 ? 0 : 1, 0);
        Intercomm inter = world.createIntercomm(part, 0, rank == 0 ? 1 : 0, 0)) {
      int root = rank == 0 ? MPI.ROOT : 0;
      assertThat(inter.bcastObject("from " + rank, root)).isEqualTo("from 0");
      assertThat(inter.gatherObject(rank, root)).isEqualTo(rank == 0 ? List.of(1, 2) : null);
      assertThat(inter.scatterObject(List.of(1, 2), root)).isEqualTo(rank == 0 ? null : rank);
      assertThat(inter.allReduceObject(rank, Integer::sum)).isEqualTo(rank == 0 ? 3 : 0);
    }
  }

  static void whatCannotTravelIsAnErrorAndNobodyHangs(Intracomm world) throws MPIException {
    int rank = world.getRank();
    fails(MPI.ERR_ARG, "java.lang.Object", () -> world.sendObject(new Object(), rank, 0));
    Link deep = Stream.iterate(new Link(null), Link::new).skip(200_000).findFirst().orElseThrow();
    fails(MPI.ERR_ARG, "nested too deeply", () -> world.sendObject(deep, rank, 0));
    String words = rank == 1 ? "java.lang.Object" : "depends on rank 1";
    fails(MPI.ERR_ARG, words, () -> world.bcastObject(new Object(), 1));
    fails(MPI.ERR_ARG, words, () -> world.allGatherObject(rank == 1 ? new Object() : ""));
    fails(MPI.ERR_COUNT, "", () -> world.scatterObject(List.of(), 1));
    fails(MPI.ERR_ROOT, "3", () -> world.gatherObject("", 3));
    assertThatThrownBy(() -> world.allReduceObject(0, (a, b) -> a / b))
        .isInstanceOf(rank == 0 ? ArithmeticException.class : MPIException.class);
    world.sendObject(5, rank, 0);
    fails(MPI.ERR_TYPE, "java.lang.Integer", () -> world.recvObject(String.class, rank, 0));
    world.send(new int[9], 9, INT, rank, 0);
    fails(MPI.ERR_TYPE, "36 bytes", () -> world.recvObject(rank, 0));
  }

  static void theDeserialisationFilterApplies(Intracomm world) throws MPIException {
    int rank = world.getRank();
    world.sendObject(List.of(new Forbidden()), rank, 0);
    fails(MPI.ERR_TYPE, "REJECTED", () -> world.recvObject(rank, 0));
    fails(MPI.ERR_TYPE, "REJECTED", () -> world.allGatherObject(new Forbidden()));
  }

  static void classesAreThoseOfTheCallersLoader() throws Exception {
    URL classes = Plugin.class.getProtectionDomain().getCodeSource().getLocation();
    ClassLoader library = MPI.class.getClassLoader();
    ClassLoader withoutPlugin =
        new ClassLoader(null) {
          @Override
          protected Class<?> findClass(String name) throws ClassNotFoundException {
            if (name.startsWith(Plugin.class.getName())) {
              throw new ClassNotFoundException(name);
            }
            return library.loadClass(name);
          }
        };
    try (URLClassLoader own = new URLClassLoader(new URL[] {classes}, withoutPlugin)) {
      Object copy = own.loadClass(Plugin.class.getName()).getMethod("roundTrip").invoke(null);
      assertThat(copy.getClass().getClassLoader()).isSameAs(own);
    }
  }
}
