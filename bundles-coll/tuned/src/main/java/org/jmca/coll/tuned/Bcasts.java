package org.jmca.coll.tuned;

import org.jmca.spi.Communicator;
import org.jmca.spi.coll.Call;
import org.jmca.spi.coll.Data;
import org.jmca.spi.coll.Schedule;

/** The algorithms of bcast. Ranks may use different types, so a message is only cut as bytes. */
final class Bcasts {
  private Bcasts() {}

  static boolean plan(Choice choice, Call call, Schedule schedule, Tree tree) {
    Algorithm algorithm = choice.algorithm();
    Data buffer = schedule.buffer();
    int root = call.root();
    if (algorithm == Algorithm.BASIC_LINEAR) {
      down(schedule, tree.flat(root), buffer, 1);
      return true;
    }
    boolean scatters =
        algorithm == Algorithm.SCATTER_ALLGATHER || algorithm == Algorithm.SCATTER_ALLGATHER_RING;
    boolean splits = algorithm == Algorithm.SPLIT_BINARY_TREE;
    if ((scatters && buffer.bytes() < call.size())
        || (splits && (call.size() < 3 || buffer.bytes() < 2))) {
      return false;
    }
    int segments = choice.segments(buffer.bytes(), buffer.bytes());
    Data data = (scatters || splits || segments > 1) ? schedule.asBytes(buffer) : buffer;
    if (call.isRoot()) {
      schedule.copy(buffer, data);
    }
    switch (algorithm) {
      case CHAIN -> down(schedule, tree.chains(root, choice.width()), data, segments);
      case PIPELINE -> down(schedule, tree.chains(root, 1), data, segments);
      case BINARY_TREE -> down(schedule, tree.binary(root), data, segments);
      case BINOMIAL -> down(schedule, tree.knomial(root, 2), data, segments);
      case KNOMIAL ->
          down(schedule, tree.knomial(root, Math.max(2, choice.width())), data, segments);
      case SPLIT_BINARY_TREE -> split(call, schedule, tree.twins(root), data, (segments + 1) / 2);
      case SCATTER_ALLGATHER -> {
        Rooted.scatterParts(call, schedule, data);
        spreadByDoubling(call, schedule, data);
      }
      default -> {
        Rooted.scatterParts(call, schedule, data);
        spreadRoundRing(call, schedule, data);
      }
    }
    if (!call.isRoot() && data != buffer) {
      schedule.await();
      schedule.copy(data, buffer);
    }
    return true;
  }

  /** Passes data down a tree. A segment goes on to the children while the next one arrives. */
  static void down(Schedule schedule, Tree tree, Data data, int segments) {
    for (int segment = 0; segment < segments; segment++) {
      Data part = segments == 1 ? data : data.part(segment, segments);
      schedule.receiveAndAwait(tree.parent(), part);
      for (int i = tree.childCount() - 1; i >= 0; i--) {
        schedule.send(tree.child(i), part);
      }
    }
  }

  /** Each half goes down a tree of its own, and then ranks of the two trees swap halves. */
  private static void split(Call call, Schedule schedule, Tree tree, Data data, int segments) {
    int place = Rooted.place(call);
    boolean lastIsAlone = call.size() % 2 == 0;
    if (place == 0) {
      for (int segment = 0; segment < segments; segment++) {
        schedule.send(tree.child(0), data.part(0, 2).part(segment, segments));
        schedule.sendAndAwait(tree.child(1), data.part(1, 2).part(segment, segments));
      }
      if (lastIsAlone) {
        schedule.send(call.rankAfter(-1), data.part(1, 2));
      }
      return;
    }
    int side = (place - 1) % 2;
    down(schedule, tree, data.part(side, 2), segments);
    if (lastIsAlone && place == call.size() - 1) {
      schedule.receive(call.root(), data.part(1, 2));
    } else {
      int twin = call.rankAfter(side == 0 ? 1 : -1);
      schedule.exchange(twin, data.part(side, 2), twin, data.part(1 - side, 2));
    }
  }

  /** Each rank doubles the run of parts that it has, from its own on. The root needs none. */
  private static void spreadByDoubling(Call call, Schedule schedule, Data data) {
    int size = call.size();
    int place = Rooted.place(call);
    for (int distance = 1; distance < size; distance *= 2) {
      int run = Math.min(distance, size - distance);
      if (place != distance) {
        int peer = call.rankAfter(-distance);
        schedule.send(peer, data.parts(place, Math.min(place + run, size), size));
        if (place + run > size) {
          schedule.send(peer, data.parts(0, place + run - size, size));
        }
      }
      if (place != 0) {
        int peer = call.rankAfter(distance);
        int first = (place + distance) % size;
        schedule.receive(peer, data.parts(first, Math.min(first + run, size), size));
        if (first + run > size) {
          schedule.receive(peer, data.parts(0, first + run - size, size));
        }
      }
      schedule.await();
    }
  }

  private static void spreadRoundRing(Call call, Schedule schedule, Data data) {
    int size = call.size();
    int place = Rooted.place(call);
    int right = place == size - 1 ? Communicator.PROC_NULL : call.rankAfter(1);
    int left = place == 0 ? Communicator.PROC_NULL : call.rankAfter(-1);
    AllGathers.passParts(schedule, data, place, size, left, right);
  }
}
