package org.jmca.coll.basic;

import java.util.Objects;
import org.jmca.spi.Neighbours;
import org.jmca.spi.coll.Call;
import org.jmca.spi.coll.Data;
import org.jmca.spi.coll.Schedule;

/** The functions that only move data: each block goes straight to the rank that wants it. */
final class Movements {
  private Movements() {}

  static void barrier(Call call, Schedule schedule) {
    Data signal = schedule.nothing();
    if (call.isRoot()) {
      for (int peer = 1; peer < call.size(); peer++) {
        schedule.receive(peer, signal);
      }
      schedule.await();
    } else {
      schedule.send(0, signal);
    }
    bcast(call, schedule, signal);
  }

  static void bcast(Call call, Schedule schedule, Data data) {
    if (!call.isRoot()) {
      schedule.receive(call.root(), data);
      return;
    }
    for (int distance = 1; distance < call.size(); distance++) {
      schedule.send(call.rankAfter(distance), data);
    }
  }

  static void gather(Call call, Schedule schedule) {
    if (!call.isRoot()) {
      schedule.send(call.root(), schedule.input());
      return;
    }
    receiveFromOthers(call, schedule);
    schedule.copy(schedule.input(), schedule.output(call.rank()));
  }

  static void scatter(Call call, Schedule schedule) {
    if (!call.isRoot()) {
      schedule.receive(call.root(), schedule.output());
      return;
    }
    sendToOthers(call, schedule, true);
    schedule.copy(schedule.input(call.rank()), schedule.output());
  }

  /** With {@code personal}, each peer gets an input block of its own; else all get the only one. */
  static void amongAll(Call call, Schedule schedule, boolean personal) {
    receiveFromOthers(call, schedule);
    sendToOthers(call, schedule, personal);
    schedule.copy(schedule.input(personal ? call.rank() : 0), schedule.output(call.rank()));
  }

  static void amongNeighbours(Call call, Schedule schedule, boolean personal) {
    Neighbours neighbours = Objects.requireNonNull(call.comm().neighbours());
    for (int i = 0; i < neighbours.inDegree(); i++) {
      // Where both neighbours in a dimension are one rank, the block that it sends down comes
      // first, and is the one from above.
      int block = neighbours.isCartesian() ? i ^ 1 : i;
      schedule.receive(neighbours.source(block), schedule.output(block));
    }
    for (int block = 0; block < neighbours.outDegree(); block++) {
      schedule.send(neighbours.destination(block), schedule.input(personal ? block : 0));
    }
  }

  private static void receiveFromOthers(Call call, Schedule schedule) {
    for (int distance = call.size() - 1; distance > 0; distance--) {
      int peer = call.rankAfter(distance);
      schedule.receive(peer, schedule.output(peer));
    }
  }

  private static void sendToOthers(Call call, Schedule schedule, boolean personal) {
    for (int distance = 1; distance < call.size(); distance++) {
      int peer = call.rankAfter(distance);
      schedule.send(peer, schedule.input(personal ? peer : 0));
    }
  }
}
