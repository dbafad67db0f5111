package org.jmca.junit.osc;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import org.jmca.base.Mca;
import org.jmca.junit.kit.SimulatedFabric;
import org.jmca.spi.Request;
import org.jmca.spi.osc.Flavor;
import org.jspecify.annotations.Nullable;

/** One window of longs, on all its members. */
final class OscWindow {
  static final int SIZE = 3;

  /** The longs in each member's part: those of many fragments. */
  static final int LENGTH = 5000;

  final SimulatedFabric fabric;
  final Flavor flavor;
  final Random random;
  final List<OscMember> members = new ArrayList<>();
  final List<@Nullable MemorySegment> exposed = new ArrayList<>();

  OscWindow(SimulatedFabric fabric, Flavor flavor, Random random) {
    this.fabric = fabric;
    this.flavor = flavor;
    this.random = random;
  }

  /** False if the component declines. */
  boolean open(Supplier<Mca> newMca) throws IOException {
    for (int index = 0; index < SIZE; index++) {
      members.add(new OscMember(this, index, newMca.get()));
      if (!members.getLast().isOffered()) {
        return false;
      }
    }
    List<String> addresses = new ArrayList<>();
    for (OscMember member : members) {
      addresses.add(member.module().prepare());
    }
    for (OscMember member : members) {
      member.module().connect(addresses);
    }
    return true;
  }

  OscMember member(int index) {
    return members.get(index);
  }

  void await(String what, Request request) {
    fabric.runUntil(what + " does not complete", request::isMet);
  }

  void free() {
    fabric.settle();
    members.forEach(OscMember::close);
  }
}
