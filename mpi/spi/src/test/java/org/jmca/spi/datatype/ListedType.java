package org.jmca.spi.datatype;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Random;
import java.util.stream.LongStream;

/** A random type beside the standard's model of it: a list of every value and bound marker. */
record ListedType(
    TypeMap map, List<Value> values, List<Long> lows, List<Long> highs, long lb, long ub) {
  record Value(Primitive kind, long offset) {}

  private record Copy(ListedType type, long offset) {}

  static ListedType random(Random random, int depth) {
    if (depth == 0) {
      TypeMap map = TypeMap.PREDEFINED.get(random.nextInt(Primitive.values().length));
      Primitive kind = map.primitive();
      return new ListedType(map, List.of(new Value(kind, 0)), List.of(), List.of(), 0, kind.size());
    }
    ListedType old = random(random, depth - 1);
    int count = random.nextInt(20) == 0 ? 0 : 1 + random.nextInt(4);
    long length = random.nextInt(20) == 0 ? 0 : 1 + random.nextInt(3);
    long stride = random.nextInt(-5, 6);
    long[] lengths = random.longs(count, 0, 4).toArray();
    long[] places = random.longs(count, -6, 10).toArray();
    long[] bytes = random.longs(count, -40, 80).toArray();
    List<Copy> copies = new ArrayList<>();
    return switch (random.nextInt(8)) {
      case 0 -> {
        old.addBlock(copies, 0, count);
        yield of(Types.contiguous(count, old.map), copies);
      }
      case 1, 2 -> {
        LongStream.range(0, count)
            .forEach(i -> old.addBlock(copies, i * stride * old.extent(), length));
        yield of(Types.vector(count, length, stride, old.map), copies);
      }
      case 3 -> {
        LongStream.range(0, count).forEach(i -> old.addBlock(copies, i * stride * 7, length));
        yield of(Types.hvector(count, length, stride * 7, old.map), copies);
      }
      case 4 -> {
        for (int i = 0; i < count; i++) {
          old.addBlock(copies, places[i] * old.extent(), lengths[i]);
        }
        yield of(Types.indexed(lengths, places, old.map), copies);
      }
      case 5 -> {
        long lb = random.nextInt(-8, 9);
        long ub = lb + random.nextInt(-16, 48);
        TypeMap map = Types.resized(old.map, lb, ub - lb);
        yield new ListedType(map, old.values, List.of(lb), List.of(ub), lb, ub);
      }
      default -> {
        TypeMap[] types = new TypeMap[count];
        for (int i = 0; i < count; i++) {
          ListedType field = random.nextBoolean() ? old : random(random, random.nextInt(depth));
          field.addBlock(copies, bytes[i], lengths[i]);
          types[i] = field.map;
        }
        yield of(Types.struct(lengths, bytes, types), copies);
      }
    };
  }

  long extent() {
    return ub - lb;
  }

  /** For each byte of the packed stream of so many elements, its offset in memory. */
  long[] offsets(int count) {
    LongStream.Builder offsets = LongStream.builder();
    for (int i = 0; i < count; i++) {
      for (Value value : values) {
        for (int b = 0; b < value.kind.size(); b++) {
          offsets.add(i * extent() + value.offset + b);
        }
      }
    }
    return offsets.build().toArray();
  }

  private void addBlock(List<Copy> copies, long offset, long length) {
    for (long i = 0; i < length; i++) {
      copies.add(new Copy(this, offset + i * extent()));
    }
  }

  private static ListedType of(TypeMap map, List<Copy> copies) {
    List<Value> values = new ArrayList<>();
    List<Long> lows = new ArrayList<>();
    List<Long> highs = new ArrayList<>();
    LongSummaryStatistics bounds = new LongSummaryStatistics();
    for (Copy copy : copies) {
      copy.type.values.forEach(v -> values.add(new Value(v.kind, v.offset + copy.offset)));
      copy.type.lows.forEach(low -> lows.add(low + copy.offset));
      copy.type.highs.forEach(high -> highs.add(high + copy.offset));
      if (!copy.type.values.isEmpty()) {
        bounds.accept(copy.offset + copy.type.lb);
        bounds.accept(copy.offset + copy.type.ub);
      }
    }
    if (!lows.isEmpty()) {
      return new ListedType(
          map, values, lows, highs, Collections.min(lows), Collections.max(highs));
    }
    if (values.isEmpty()) {
      return new ListedType(map, values, lows, highs, 0, 0);
    }
    int alignment = values.stream().mapToInt(v -> v.kind.width()).max().orElseThrow();
    long extent = Math.ceilDiv(bounds.getMax() - bounds.getMin(), alignment) * alignment;
    return new ListedType(map, values, lows, highs, bounds.getMin(), bounds.getMin() + extent);
  }
}
