package org.jmca.runtime.osc;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.stream.Stream;
import org.jmca.runtime.coll.CollCall;
import org.jmca.runtime.coll.Gathers;
import org.jmca.runtime.comm.OpenCommunicator;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.datatype.ElementKind;
import org.jmca.spi.osc.Flavor;

/** The members of a communicator, telling each other what making a window takes. */
final class WindowMembers {
  private static final int FACTS = 5;

  private final OpenCommunicator comm;
  private final int size;

  WindowMembers(OpenCommunicator comm) {
    this.comm = comm;
    this.size = comm.view().size();
  }

  WindowShape agreeOnShape(Flavor flavor, long bytes, long unit, int number, ElementKind kind) {
    long[] all = gathers().longs(flavor.ordinal(), bytes, unit, number, kind.ordinal());
    WindowShape shape =
        new WindowShape(
            flavor, new long[size], new long[size], new int[size], new ElementKind[size]);
    for (int rank = 0; rank < size; rank++) {
      int at = rank * FACTS;
      if (all[at] != all[0]) {
        Flavor[] flavors = Flavor.values();
        throw new MpiError(
            ErrorClass.NOT_SAME,
            "the new window is %s on rank 0, but %s on rank %d"
                .formatted(flavors[(int) all[0]], flavors[(int) all[at]], rank));
      }
      shape.sizes()[rank] = all[at + 1];
      shape.units()[rank] = all[at + 2];
      shape.numbers()[rank] = (int) all[at + 3];
      shape.kinds()[rank] = ElementKind.values()[(int) all[at + 4]];
    }
    return shape;
  }

  /** Every member's text, in the order of their ranks. */
  List<String> exchange(String own) {
    return Stream.of(gathers().bytes(own.getBytes(UTF_8)))
        .map(text -> new String(text, UTF_8))
        .toList();
  }

  private Gathers gathers() {
    return new Gathers(comm.collectives(), size, CollCall::run);
  }
}
