package org.jmca.runtime.osc;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jmca.runtime.coll.CollCall;
import org.jmca.runtime.comm.OpenCommunicator;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.coll.Collective;
import org.jmca.spi.datatype.ElementKind;
import org.jmca.spi.datatype.TypeMap;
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
    long[] all = gather(flavor.ordinal(), bytes, unit, number, kind.ordinal());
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
    byte[] told = own.getBytes(UTF_8);
    int[] lengths = Arrays.stream(gather(told.length)).mapToInt(Math::toIntExact).toArray();
    byte[] heard = new byte[Arrays.stream(lengths).sum()];
    if (heard.length > 0) {
      CollCall call = comm.collectives().call(Collective.ALLGATHERV, 0, false);
      call.send().set(told, 0, told.length, TypeMap.BYTE);
      call.receive().setConsecutive(heard, 0, lengths, TypeMap.BYTE);
      call.run();
    }
    List<String> texts = new ArrayList<>();
    int at = 0;
    for (int length : lengths) {
      texts.add(new String(heard, at, length, UTF_8));
      at += length;
    }
    return texts;
  }

  private long[] gather(long... own) {
    long[] all = new long[own.length * size];
    CollCall call = comm.collectives().call(Collective.ALLGATHER, 0, false);
    call.send().set(own, 0, own.length, TypeMap.LONG);
    call.receive().set(all, 0, own.length, TypeMap.LONG);
    call.run();
    return all;
  }
}
