package org.jmca.osc.pt2pt;

import java.lang.foreign.MemorySegment;
import org.jmca.spi.datatype.TypeMap;
import org.jmca.spi.op.Predefined;

/** A header for the {@link Wire}, the data that goes with it, and how much of that has left. */
final class Message {
  private static final byte[] NOTHING = {};
  private static final int MOST_COPIED = 1024;

  final long value;
  final long bytes;
  int tag;
  int detail;
  long position;
  private Object base = NOTHING;
  private long offset;
  private TypeMap type = TypeMap.BYTE;
  private long dataBytes;
  private int unit = 1;
  private long allowed = Long.MAX_VALUE;

  Message(int tag, long value, long bytes, int detail) {
    this.tag = tag;
    this.value = value;
    this.bytes = bytes;
    this.detail = detail;
  }

  /** Adds typed data, to be cut only at multiples of the unit. */
  Message carrying(Object from, long at, TypeMap layout, long length, int cutAt) {
    base = from;
    offset = at;
    type = layout;
    dataBytes = length;
    unit = cutAt;
    return this;
  }

  Message carrying(byte[] data) {
    return carrying(data, 0, TypeMap.BYTE, data.length, 1);
  }

  /** Holds back the fragments from a position on, until a later call moves that. */
  void allow(long end) {
    allowed = end;
  }

  boolean isHeldBack() {
    return position >= allowed;
  }

  /** The data bytes for a next fragment with so much room. */
  int piece(int room) {
    return onlyFetches() ? 0 : (int) Math.min(dataBytes - position, room - room % unit);
  }

  /** Returns whether that was the last piece. */
  boolean pack(MemorySegment to, long at, int piece) {
    if (onlyFetches()) {
      position += Wire.FETCHED_AT_ONCE;
      return position >= bytes;
    }
    if (piece > 0) {
      type.pack(base, offset, position, to, at, piece);
    }
    position += piece;
    return position == dataBytes;
  }

  /** Its data's arena has closed. Empty fragments end it, and whoever awaits an answer gets one. */
  void cutShort() {
    dataBytes = position;
    if (tag == Wire.REPLY) {
      tag = Wire.REFUSAL;
      detail = Wire.YES;
    } else if (tag == Wire.GET_ACCUMULATE) {
      detail = Predefined.NO_OP.ordinal();
    }
  }

  /**
   * For a message that has to wait. Programs reuse a short operand's buffer before they flush, and
   * get away with it in other libraries; whether they do here should not depend on timing.
   */
  void copyIfShort() {
    if (dataBytes > 0 && dataBytes <= MOST_COPIED) {
      byte[] copy = new byte[(int) dataBytes];
      TypeMap.copy(base, offset, type, copy, 0, TypeMap.BYTE, dataBytes);
      carrying(copy, 0, TypeMap.BYTE, dataBytes, unit);
    }
  }

  private boolean onlyFetches() {
    return tag == Wire.GET_ACCUMULATE && detail == Predefined.NO_OP.ordinal();
  }
}
