package org.jmca.itests.coll;

import static mpi.MPI.INT;
import static mpi.MPI.PROC_NULL;
import static mpi.MPI.SUM;
import static org.jmca.itests.coll.Round.sum;
import static org.jmca.itests.coll.Round.value;
import static org.jmca.itests.harness.Cases.fails;
import static org.jmca.itests.harness.Ints.BLANK;

import java.util.Collections;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import mpi.Datatype;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import org.jmca.itests.harness.Ints;

/** The collectives between two groups: the world's first two ranks, and the rest. */
final class InterCases {
  private InterCases() {}

  static void rootedBetweenGroups(Intracomm world) throws MPIException {
    try (Intercomm inter = halves(world)) {
      int remote = inter.getRemoteSize();
      for (boolean hasRoot : List.of(world.getRank() < 2, world.getRank() >= 2)) {
        Round.each(
            inter,
            r -> {
              if (!hasRoot) {
                asOtherGroup(r, remote - 1);
              } else if (r.rank() == r.size() - 1) {
                asRoot(r, remote);
              } else {
                asBystander(r);
              }
            });
      }
    }
  }

  static void exchangesBetweenGroups(Intracomm world) throws MPIException {
    try (Intercomm inter = halves(world)) {
      int remote = inter.getRemoteSize();
      Round.each(inter, r -> exchange(r, remote));
    }
  }

  static void nothingWorksInPlaceBetweenGroups(Intracomm world) throws MPIException {
    try (Intercomm inter = halves(world)) {
      int[] data = new int[9];
      fails(MPI.ERR_ARG, "in place", () -> inter.allReduce(data, 1, INT, SUM));
      fails(MPI.ERR_ARG, "in place", () -> inter.allGather(data, 1, INT));
      fails(MPI.ERR_ROOT, "remote", () -> inter.bcast(data, 1, INT, inter.getRemoteSize()));
    }
  }

  private static void asRoot(Round r, int remote) throws MPIException {
    int n = r.n();
    int[] counts = r.counts(remote);
    int[] displs = r.displacements(remote, 1);
    Ints out = r.own(n * remote);
    Ints in = r.blank(n * remote);
    r.call("bcast", out, n, INT, MPI.ROOT);
    r.call("scatter", out, n, INT, null, 0, INT, MPI.ROOT);
    r.call("scatterv", out, counts, displs, INT, null, 0, INT, MPI.ROOT);
    r.call("gatherv", null, 0, INT, in, counts, displs, INT, MPI.ROOT);
    in.expect(r, r.slots(counts, Round::value));
    r.call("gather", null, 0, INT, in, n, INT, MPI.ROOT);
    in.expect(r, i -> value(i / n, i % n));
    Ints total = r.blank(n);
    r.call("reduce", null, total, n, INT, SUM, MPI.ROOT);
    total.expect(r, i -> sum(remote, i));
  }

  private static void asBystander(Round r) throws MPIException {
    r.call("bcast", null, r.n(), INT, PROC_NULL);
    r.call("scatter", null, 0, INT, null, 0, INT, PROC_NULL);
    r.call("scatterv", null, null, null, INT, null, 0, INT, PROC_NULL);
    r.call("gatherv", null, 0, INT, null, null, null, INT, PROC_NULL);
    r.call("gather", null, 0, INT, null, 0, INT, PROC_NULL);
    r.call("reduce", null, null, r.n(), INT, SUM, PROC_NULL);
  }

  private static void asOtherGroup(Round r, int root) throws MPIException {
    int n = r.n();
    int own = r.count(r.rank());
    Ints in = r.blank(n);
    r.call("bcast", in, n, INT, root);
    in.expect(r, i -> value(root, i));
    r.call("scatter", null, 0, INT, in, n, INT, root);
    in.expect(r, i -> value(root, r.rank() * n + i));
    Ints part = r.blank(own);
    r.call("scatterv", null, null, null, INT, part, own, INT, root);
    part.expect(r, i -> value(root, (r.size() - 1 - r.rank()) * n + i));
    r.call("gatherv", r.own(own), own, INT, null, null, null, INT, root);
    r.call("gather", r.own(n), n, INT, null, 0, INT, root);
    r.call("reduce", r.own(n), null, n, INT, SUM, root);
  }

  private static void exchange(Round r, int remote) throws MPIException {
    int n = r.n();
    int own = r.count(r.rank());
    int[] counts = r.counts(remote);
    int[] displs = r.displacements(remote, 1);
    int[] sent = IntStream.range(0, remote).map(_ -> own).toArray();
    Ints out = r.own(n * remote * r.size());
    Ints in = r.blank(n * remote);
    r.call("barrier");
    r.call("allGatherv", out, own, INT, in, counts, displs, INT);
    in.expect(r, r.slots(counts, Round::value));
    IntUnaryOperator crossed =
        r.slots(counts, (b, i) -> value(b, (r.size() - 1 - r.rank()) * n + i));
    r.call("allToAllv", out, sent, displs, INT, in, counts, displs, INT);
    in.expect(r, crossed);
    Datatype[] types = Collections.nCopies(remote, INT).toArray(Datatype[]::new);
    int[] bytes = r.displacements(remote, Integer.BYTES);
    r.call("allToAllw", out, sent, bytes, types, in.fill(_ -> BLANK), counts, bytes, types);
    in.expect(r, crossed);
    r.call("allGather", out, n, INT, in, n, INT);
    in.expect(r, i -> value(i / n, i % n));
    r.call("allToAll", out, n, INT, in, n, INT);
    in.expect(r, i -> value(i / n, r.rank() * n + i % n));
    r.call("allReduce", out, in = r.blank(n), n, INT, SUM);
    in.expect(r, i -> sum(remote, i));
    // Both groups must reduce the same number of elements.
    int block = n * remote;
    r.call("reduceScatterBlock", out, in = r.blank(block), block, INT, SUM);
    in.expect(r, i -> sum(remote, r.rank() * block + i));
    int[] blocks = IntStream.range(0, r.size()).map(_ -> block).toArray();
    r.call("reduceScatter", out, in.fill(_ -> BLANK), blocks, INT, SUM);
    in.expect(r, i -> sum(remote, r.rank() * block + i));
  }

  private static Intercomm halves(Intracomm world) throws MPIException {
    boolean first = world.getRank() < 2;
    try (Intracomm half = world.split(first ? 0 : 1, 0)) {
      return world.createIntercomm(half, 0, first ? 2 : 0, 0);
    }
  }
}
