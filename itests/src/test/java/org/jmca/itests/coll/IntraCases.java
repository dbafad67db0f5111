package org.jmca.itests.coll;

import static mpi.MPI.INT;
import static mpi.MPI.PROC_NULL;
import static mpi.MPI.SUM;
import static org.jmca.itests.coll.Round.sum;
import static org.jmca.itests.coll.Round.value;
import static org.jmca.itests.harness.Ints.BLANK;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntBinaryOperator;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import mpi.CartComm;
import mpi.Datatype;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import org.jmca.itests.harness.Ints;

/** Every collective of an intracommunicator, in every form, with two buffers and in place. */
final class IntraCases {
  private IntraCases() {}

  static void barrierAndBcast(Intracomm world) throws MPIException {
    each(
        world,
        r -> {
          Ints data = r.own(r.n() + 1);
          r.call("barrier");
          r.call("bcast", data, r.n(), INT, root(r));
          data.expect(r, i -> value(i < r.n() ? root(r) : r.rank(), i));
        });
  }

  static void gatherAndAllGather(Intracomm world) throws MPIException {
    each(
        world,
        r -> {
          int n = r.n();
          IntUnaryOperator whole = i -> value(i / n, i % n);
          IntUnaryOperator ownPart = i -> i / n == r.rank() ? whole.applyAsInt(i) : BLANK;
          Ints all = r.blank(n * r.size());
          r.call("allGather", r.own(n), n, INT, all, n, INT);
          all.expect(r, whole);
          r.call("allGather", all.fill(ownPart), n, INT);
          all.expect(r, whole);
          if (r.rank() == root(r)) {
            r.call("gather", r.own(n), n, INT, all.fill(_ -> BLANK), n, INT, root(r));
            all.expect(r, whole);
            r.call("gather", all.fill(ownPart), n, INT, root(r));
            all.expect(r, whole);
          } else {
            r.call("gather", r.own(n), n, INT, null, -1, MPI.DATATYPE_NULL, root(r));
            r.call("gather", r.own(n), n, INT, root(r));
          }
        });
  }

  static void gathervAndAllGatherv(Intracomm world) throws MPIException {
    each(
        world,
        r -> {
          int[] counts = r.counts(r.size());
          int[] displs = r.displacements(r.size(), 1);
          int own = counts[r.rank()];
          IntUnaryOperator whole = r.slots(counts, Round::value);
          IntUnaryOperator ownPart = r.slots(counts, (b, i) -> b == r.rank() ? value(b, i) : BLANK);
          Ints all = r.blank(r.n() * r.size());
          r.call("allGatherv", r.own(own), own, INT, all, counts, displs, INT);
          all.expect(r, whole);
          r.call("allGatherv", all.fill(ownPart), counts, displs, INT);
          all.expect(r, whole);
          if (r.rank() == root(r)) {
            all.fill(_ -> BLANK);
            r.call("gatherv", r.own(own), own, INT, all, counts, displs, INT, root(r));
            all.expect(r, whole);
            r.call("gatherv", all.fill(ownPart), counts, displs, INT, root(r));
            all.expect(r, whole);
          } else {
            r.call("gatherv", r.own(own), own, INT, null, null, null, INT, root(r));
            r.call("gatherv", r.own(own), own, INT, root(r));
          }
        });
  }

  static void scatter(Intracomm world) throws MPIException {
    each(
        world,
        r -> {
          int n = r.n();
          Ints all = r.rank() == root(r) ? r.own(n * r.size()) : null;
          Ints part = r.blank(n);
          r.call("scatter", all, n, INT, part, n, INT, root(r));
          part.expect(r, i -> value(root(r), r.rank() * n + i));
          Ints one = all != null ? all : r.blank(n);
          r.call("scatter", one, n, INT, root(r));
          one.expect(r, i -> value(root(r), all != null ? i : r.rank() * n + i));
        });
  }

  static void scatterv(Intracomm world) throws MPIException {
    each(
        world,
        r -> {
          int[] counts = r.counts(r.size());
          int[] displs = r.displacements(r.size(), 1);
          int own = counts[r.rank()];
          IntUnaryOperator expected = i -> value(root(r), displs[r.rank()] + i);
          Ints all = r.own(r.n() * r.size());
          Ints part = r.blank(own);
          r.call("scatterv", all, counts, displs, INT, part, own, INT, root(r));
          part.expect(r, expected);
          if (r.rank() == root(r)) {
            r.call("scatterv", all, counts, displs, INT, root(r));
          } else {
            r.call("scatterv", part.fill(_ -> BLANK), own, INT, root(r));
            part.expect(r, expected);
          }
        });
  }

  static void allToAll(Intracomm world) throws MPIException {
    each(
        world,
        r -> {
          int n = r.n();
          Ints out = r.own(n * r.size());
          Ints in = r.blank(n * r.size());
          r.call("allToAll", out, n, INT, in, n, INT);
          r.call("allToAll", out, n, INT);
          for (Ints result : List.of(in, out)) {
            result.expect(r, i -> value(i / n, r.rank() * n + i % n));
          }
        });
  }

  static void allToAllvAndW(Intracomm world) throws MPIException {
    each(
        world,
        r -> {
          int[] counts = IntStream.range(0, r.size()).map(b -> r.count(b + r.rank())).toArray();
          int[] displs = r.displacements(r.size(), 1);
          IntUnaryOperator expected = r.slots(counts, (b, i) -> value(b, displs[r.rank()] + i));
          Datatype[] types = Collections.nCopies(r.size(), INT).toArray(Datatype[]::new);
          for (String function : List.of("allToAllv", "allToAllw")) {
            Object type = function.endsWith("v") ? INT : types;
            int[] at = r.displacements(r.size(), function.endsWith("v") ? 1 : Integer.BYTES);
            Ints in = r.blank(r.n() * r.size());
            r.call(function, r.own(r.n() * r.size()), counts, at, type, in, counts, at, type);
            in.expect(r, expected);
            in.fill(r.slots(counts, (b, i) -> value(r.rank(), displs[b] + i)));
            r.call(function, in, counts, at, type);
            in.expect(r, expected);
          }
        });
  }

  static void reductionsAndScans(Intracomm world) throws MPIException {
    each(
        world,
        r -> {
          int n = r.n();
          // How many ranks' data each function combines here; with none, nothing is written.
          Map<String, Integer> reach =
              new TreeMap<>(
                  Map.of("allReduce", r.size(), "scan", r.rank() + 1, "exScan", r.rank()));
          for (String function : reach.keySet()) {
            int ranks = reach.get(function);
            Ints in = r.blank(n);
            r.call(function, r.own(n), in, n, INT, SUM);
            in.expect(function + " " + r, i -> ranks == 0 ? BLANK : sum(ranks, i));
            Ints[] places = {r.own(n), r.own(n), r.own(n)};
            r.call(function, places[0], n, INT, SUM);
            r.call(function, null, places[1], n, INT, SUM);
            r.call(function, places[2], places[2], n, INT, SUM);
            for (Ints place : places) {
              place.expect(function + " " + r, i -> sum(Math.max(1, ranks), i));
            }
          }
          boolean isRoot = r.rank() == root(r);
          Ints[] results = {r.own(n), r.own(n), r.own(n)};
          r.call("reduce", r.own(n), isRoot ? results[0] : null, n, INT, SUM, root(r));
          r.call("reduce", results[1], n, INT, SUM, root(r));
          r.call("reduce", null, results[2], n, INT, SUM, root(r));
          for (Ints result : results) {
            result.expect(r, i -> isRoot ? sum(r.size(), i) : value(r.rank(), i));
          }
        });
  }

  static void reduceScatter(Intracomm world) throws MPIException {
    each(
        world,
        r -> {
          for (boolean block : new boolean[] {true, false}) {
            String function = block ? "reduceScatterBlock" : "reduceScatter";
            Object counts = block ? (Object) r.n() : r.counts(r.size());
            int own = block ? r.n() : r.count(r.rank());
            int first = block ? r.n() * r.rank() : IntStream.of(r.counts(r.rank())).sum();
            Ints all = r.own(r.n() * r.size());
            Ints part = r.blank(own);
            r.call(function, all, part, counts, INT, SUM);
            part.expect(r, i -> sum(r.size(), first + i));
            r.call(function, all, counts, INT, SUM);
            new Ints(all.buffer(), all.memory().asSlice(0, 4L * own))
                .expect(r, i -> sum(r.size(), first + i));
          }
        });
  }

  static void neighboursInALine(Intracomm world) throws MPIException {
    for (boolean ring : new boolean[] {false, true}) {
      try (CartComm line =
          world.createCart(new int[] {world.getSize()}, new boolean[] {ring}, true)) {
        int[] from = {line.shift(0, 1).getRankSource(), line.shift(0, 1).getRankDest()};
        Round.each(line, r -> neighbours(r, from));
      }
    }
  }

  /** A block from the lower neighbour is the one that it sent to its higher, and the reverse. */
  private static void neighbours(Round r, int[] from) throws MPIException {
    int n = r.n();
    int[] counts = {n, n};
    int[] displs = r.displacements(2, 1);
    int[] bytes = r.displacements(2, Integer.BYTES);
    Datatype[] types = {INT, INT};
    IntBinaryOperator heard = (b, i) -> from[b] == PROC_NULL ? BLANK : value(from[b], i);
    Ints in = r.blank(2 * n);
    r.call("neighborAllGather", r.own(n), n, INT, in, n, INT);
    in.expect(r, i -> heard.applyAsInt(i / n, i % n));
    r.call("neighborAllGatherv", r.own(n), n, INT, in.fill(_ -> BLANK), counts, displs, INT);
    in.expect(r, r.slots(counts, heard));
    Ints out = r.own(2 * n);
    r.call("neighborAllToAll", out, n, INT, in.fill(_ -> BLANK), n, INT);
    in.expect(r, i -> heard.applyAsInt(i / n, (i + n) % (2 * n)));
    IntUnaryOperator crossed = r.slots(counts, (b, i) -> heard.applyAsInt(b, displs[1 - b] + i));
    r.call("neighborAllToAllv", out, counts, displs, INT, in.fill(_ -> BLANK), counts, displs, INT);
    in.expect(r, crossed);
    in.fill(_ -> BLANK);
    r.call("neighborAllToAllw", out, counts, bytes, types, in, counts, bytes, types);
    in.expect(r, crossed);
  }

  private static void each(Intracomm world, Round.Check check) throws MPIException {
    Round.each(world, check);
    Round.each(MPI.COMM_SELF, check);
  }

  private static int root(Round r) {
    return r.n() % r.size();
  }
}
