package org.jmca.spi.coll;

import org.jmca.spi.datatype.TypeMap;

/** Some elements in user or scratch memory. It is valid until its schedule has run. */
public final class Data {
  private final Schedule owner;
  Object base = Blocks.NOTHING;
  long offset;
  long count;
  TypeMap type = TypeMap.BYTE;

  Data(Schedule owner) {
    this.owner = owner;
  }

  public Object base() {
    return base;
  }

  /** In bytes. */
  public long offset() {
    return offset;
  }

  public long count() {
    return count;
  }

  public TypeMap type() {
    return type;
  }

  /** The packed length. */
  public long bytes() {
    return count * type.size();
  }

  /** The elements from {@code from} up to, but without, {@code to}. */
  public Data slice(long from, long to) {
    return from == 0 && to == count
        ? this
        : owner.data(base, offset + from * type.extent(), to - from, type);
  }

  /** The parts from {@code from} up to {@code to}, when cut into so many nearly equal parts. */
  public Data parts(int from, int to, int parts) {
    return (parts == 1 && to > from)
        ? this
        : slice(startOfPart(from, parts), startOfPart(to, parts));
  }

  /** The element at which one of so many nearly equal parts starts. */
  public long startOfPart(int index, int parts) {
    return index * (count / parts) + Math.min(index, count % parts);
  }

  /** One of so many nearly equal parts. The first is the longest. */
  public Data part(int index, int parts) {
    return parts(index, index + 1, parts);
  }

  /** Whether both start at the same place, as the input and output of a call in place do. */
  public boolean isAt(Data other) {
    return base == other.base && offset == other.offset && type == other.type;
  }
}
