package org.jmca.osc.pt2pt;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import org.jmca.spi.datatype.ElementKind;
import org.jmca.spi.datatype.Memory;
import org.jmca.spi.datatype.TypeCodec;
import org.jmca.spi.datatype.TypeMap;
import org.jmca.spi.op.Predefined;
import org.jmca.spi.osc.Accumulator;
import org.jmca.spi.osc.Flavor;
import org.jmca.spi.osc.OscContext;
import org.jmca.spi.osc.Region;

/**
 * Applies one origin's accesses to this member's memory. The rank's lock makes each fragment
 * atomic, and an accumulate's fragments hold whole values.
 */
final class Target {
  private static final List<Predefined> OPERATIONS = List.of(Predefined.values());

  private final OscContext window;
  private final Outbox outbox;
  private final Accumulator accumulator;
  private byte[] encoding = {};
  private TypeMap lastType = TypeMap.BYTE;
  private boolean refusing;

  Target(OscContext window, Outbox outbox, Accumulator accumulator) {
    this.window = window;
    this.outbox = outbox;
    this.accumulator = accumulator;
  }

  void onType(Wire piece) {
    if (piece.position() == 0) {
      encoding = new byte[Math.toIntExact(piece.bytes())];
    }
    Memory.fromSegment(
        piece.segment(), piece.dataAt(), encoding, piece.position(), piece.dataBytes());
    if (piece.position() + piece.dataBytes() == encoding.length) {
      lastType = TypeCodec.decode(encoding);
    }
  }

  void onAccess(int tag, Wire access) {
    if (refusing && access.position() != 0) {
      return;
    }
    boolean plain =
        tag == Wire.SWAP || ((tag == Wire.PUT || tag == Wire.GET) && access.detail() == Wire.NO);
    TypeMap type = plain ? TypeMap.BYTE : lastType;
    long count = plain ? access.bytes() : Math.ceilDiv(access.bytes(), type.size());
    long lowest = access.value() + type.spanStart(count);
    Region region = window.find(lowest, type.span(count));
    int fetches = Wire.flag(tag != Wire.PUT && tag != Wire.ACCUMULATE);
    refusing = region == null || !suits(tag, access, region);
    if (region == null) {
      outbox.send(new Message(Wire.REFUSAL, lowest, type.span(count), fetches));
    } else if (refusing) {
      outbox.send(new Message(Wire.MISMATCH, lowest, window.kindOf(region).ordinal(), fetches));
    } else {
      apply(tag, access, region.base(), region.offsetOf(access.value()), type);
    }
  }

  /** In any other window, the origin has checked this. */
  private boolean suits(int tag, Wire access, Region region) {
    if (tag == Wire.PUT || tag == Wire.GET || window.flavor() != Flavor.DYNAMIC) {
      return true;
    }
    ElementKind kind = window.kindOf(region);
    Predefined op = tag == Wire.SWAP ? Predefined.REPLACE : OPERATIONS.get(access.detail());
    return op.suits(kind, lastType);
  }

  private void apply(int tag, Wire access, Object base, long offset, TypeMap type) {
    switch (tag) {
      case Wire.PUT ->
          type.unpack(
              base,
              offset,
              access.position(),
              access.segment(),
              access.dataAt(),
              access.dataBytes());
      case Wire.GET ->
          outbox.send(
              new Message(Wire.REPLY, access.value(), access.bytes(), 0)
                  .carrying(base, offset, type, access.bytes(), 1));
      case Wire.SWAP -> swap(access, base, offset);
      default -> accumulate(tag == Wire.GET_ACCUMULATE, access, base, offset, type);
    }
  }

  private void accumulate(boolean fetches, Wire access, Object base, long offset, TypeMap type) {
    Predefined op = OPERATIONS.get(access.detail());
    long position = access.position();
    if (op == Predefined.NO_OP) {
      int bytes = (int) Math.min(Wire.FETCHED_AT_ONCE, access.bytes() - position);
      replyWithCopy(base, offset, type, position, bytes);
      return;
    }
    if (fetches) {
      replyWithCopy(base, offset, type, position, access.dataBytes());
    }
    accumulator.apply(
        op, access.segment(), access.dataAt(), access.dataBytes(), base, offset, type, position);
  }

  /** The values may have changed again by the time that the route has room. */
  private void replyWithCopy(Object base, long offset, TypeMap type, long position, int bytes) {
    byte[] copy = new byte[bytes];
    type.pack(base, offset, position, MemorySegment.ofArray(copy), 0, bytes);
    outbox.send(reply().carrying(copy));
  }

  private void swap(Wire access, Object base, long offset) {
    int size = (int) access.bytes();
    byte[] former = new byte[size];
    byte[] expected = new byte[size];
    Memory.copy(base, offset, former, 0, size);
    Memory.fromSegment(access.segment(), access.dataAt(), expected, 0, size);
    if (Arrays.equals(former, expected)) {
      Memory.fromSegment(access.segment(), access.dataAt() + size, base, offset, size);
    }
    outbox.send(reply().carrying(former));
  }

  private static Message reply() {
    return new Message(Wire.REPLY, 0, 0, 0);
  }
}
