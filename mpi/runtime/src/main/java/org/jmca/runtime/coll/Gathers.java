package org.jmca.runtime.coll;

import java.util.Arrays;
import java.util.function.Consumer;
import org.jmca.spi.coll.Collective;
import org.jmca.spi.datatype.TypeMap;

/** The runtime's own all-gathers. {@code run} completes each call, as {@link CollCall#run} does. */
public record Gathers(Collectives collectives, int size, Consumer<CollCall> run) {
  /** Every member's numbers, one member after another. All give equally many. */
  public long[] longs(long... own) {
    long[] all = new long[own.length * size];
    CollCall call = collectives.call(Collective.ALLGATHER, 0, false);
    call.send().set(own, 0, own.length, TypeMap.LONG);
    call.receive().set(all, 0, own.length, TypeMap.LONG);
    run.accept(call);
    return all;
  }

  /** Every member's bytes, by rank. */
  public byte[][] bytes(byte[] own) {
    int[] lengths = Arrays.stream(longs(own.length)).mapToInt(Math::toIntExact).toArray();
    byte[] all = new byte[Math.toIntExact(Arrays.stream(lengths).asLongStream().sum())];
    if (all.length > 0) {
      CollCall call = collectives.call(Collective.ALLGATHERV, 0, false);
      call.send().set(own, 0, own.length, TypeMap.BYTE);
      call.receive().setConsecutive(all, 0, lengths, TypeMap.BYTE);
      run.accept(call);
    }
    byte[][] each = new byte[size][];
    for (int rank = 0, at = 0; rank < size; at += lengths[rank++]) {
      each[rank] = Arrays.copyOfRange(all, at, at + lengths[rank]);
    }
    return each;
  }
}
