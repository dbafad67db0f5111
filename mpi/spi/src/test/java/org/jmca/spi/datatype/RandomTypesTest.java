package org.jmca.spi.datatype;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.stream.LongStream;
import org.jmca.spi.MpiError;
import org.junit.jupiter.api.Test;

/** Random nested types against a plain list of their values. */
class RandomTypesTest {
  private static final int SEEDS = 1500;

  @Test
  void boundsFollowTheStandard() {
    forEachType(
        (type, _) -> {
          TypeMap map = type.map();
          long[] offsets = type.offsets(3);
          assertEquals(offsets.length, 3 * map.size());
          assertEquals(type.lb(), map.lb());
          assertEquals(type.extent(), map.extent());
          if (offsets.length > 0) {
            LongSummaryStatistics one = LongStream.of(type.offsets(1)).summaryStatistics();
            LongSummaryStatistics all = LongStream.of(offsets).summaryStatistics();
            assertEquals(one.getMin(), map.trueLb());
            assertEquals(one.getMax() + 1 - one.getMin(), map.trueExtent());
            assertEquals(all.getMin(), map.spanStart(3));
            assertEquals(all.getMax() + 1 - all.getMin(), map.span(3));
            long[] dense = LongStream.range(0, offsets.length).toArray();
            assertEquals(Arrays.equals(offsets, dense), map.isContiguous());
          }
        });
  }

  @Test
  void packingResumesAtAnyByte() {
    forEachType(
        (type, random) -> {
          int count = 1 + random.nextInt(type.values().size() < 6 ? 300 : 5);
          long[] offsets = type.offsets(count);
          long origin = random.nextInt(3) * 4L - type.map().spanStart(count);
          byte[] memory = MemoryKind.noise(random, 8 + type.map().span(count));
          Object base = MemoryKind.any(random).holding(memory);
          byte[] expected = new byte[offsets.length + 1];
          MemorySegment packed = (MemorySegment) MemoryKind.NATIVE.holding(expected);

          inPieces(
              random, offsets.length, (at, n) -> type.map().pack(base, origin, at, packed, at, n));

          for (int i = 0; i < offsets.length; i++) {
            expected[i] = memory[(int) (origin + offsets[i])];
          }
          assertArrayEquals(expected, MemoryKind.contents(packed));
        });
  }

  @Test
  void unpackingAndCopyingLeaveGapsAlone() {
    forEachType(
        (type, random) -> {
          int count = 1 + random.nextInt(type.values().size() < 6 ? 300 : 5);
          long[] offsets = type.offsets(count);
          int bytes = offsets.length - random.nextInt(1 + Math.min(9, offsets.length));
          long origin = -type.map().spanStart(count);
          // Overlapping values are written from equal bytes, so that their order cannot matter.
          byte[] wanted = MemoryKind.noise(random, type.map().span(count));
          byte[] expected = MemoryKind.noise(random, wanted.length);
          Object unpacked = MemoryKind.any(random).holding(expected);
          Object copied = MemoryKind.any(random).holding(expected);
          byte[] stream = new byte[bytes];
          for (int i = 0; i < bytes; i++) {
            stream[i] = wanted[(int) (origin + offsets[i])];
            expected[(int) (origin + offsets[i])] = stream[i];
          }
          MemorySegment packed = (MemorySegment) MemoryKind.NATIVE.holding(stream);
          Object source = MemoryKind.any(random).holding(wanted);

          inPieces(
              random, bytes, (at, n) -> type.map().unpack(unpacked, origin, at, packed, at, n));
          TypeMap.copy(source, origin, type.map(), copied, origin, type.map(), bytes);

          assertArrayEquals(expected, MemoryKind.contents(unpacked));
          assertArrayEquals(expected, MemoryKind.contents(copied));
        });
  }

  @Test
  void runsComeInOrderAlsoAfterEncoding() {
    forEachType(
        (type, random) -> {
          long[] offsets = type.offsets(4);
          int from = random.nextInt(offsets.length + 1);
          int to = random.nextInt(from, offsets.length + 1);
          TypeMap decoded = TypeCodec.decode(TypeCodec.encode(type.map()));
          for (TypeMap map : List.of(type.map(), decoded)) {
            LongStream.Builder seen = LongStream.builder();
            map.forEachRun(from, to - from, (at, n) -> LongStream.range(at, at + n).forEach(seen));
            assertArrayEquals(Arrays.copyOfRange(offsets, from, to), seen.build().toArray());
            assertEquals(type.lb(), map.lb());
          }
          assertEquals(type.map().element(), decoded.element());
        });
  }

  @Test
  void aDamagedEncodingIsRefusedOrGivesASoundType() {
    forEachType(
        (type, random) -> {
          byte[] whole = TypeCodec.encode(type.map());
          byte[] encoding = Arrays.copyOf(whole, whole.length - random.nextInt(2));
          if (encoding.length > 0) {
            encoding[random.nextInt(encoding.length)] = (byte) random.nextInt();
          }
          try {
            TypeMap map = TypeCodec.decode(encoding);
            long end = map.trueLb() + map.trueExtent();
            map.forEachRun(
                0,
                Math.min(map.size(), 100),
                (at, n) -> assertThat(at).isBetween(map.trueLb(), end - n));
          } catch (MpiError refused) {
            assertThat(refused).hasMessageContaining("is damaged");
          }
        });
  }

  @Test
  void signaturesListTheKinds() {
    forEachType(
        (type, random) -> {
          List<ListedType.Value> values = new ArrayList<>(type.values());
          values.addAll(type.values());
          List<Primitive> kinds =
              values.stream().limit(random.nextInt(values.size() + 1)).map(v -> v.kind()).toList();
          List<Primitive> byByte = new ArrayList<>();
          kinds.forEach(kind -> byByte.addAll(Collections.nCopies(kind.size(), kind)));
          int bytes = byByte.size();
          int from = random.nextInt(bytes + 1);

          List<Primitive> seen = new ArrayList<>();
          Signatures.forEachKind(
              type.map(),
              from,
              bytes - from,
              (k, _, n) -> seen.addAll(Collections.nCopies((int) n, k)));

          assertEquals(byByte.subList(from, bytes), seen);
          assertEquals(kinds.size(), type.map().elements(bytes));
          assertEquals(bytes, Signatures.bytes(type.map(), kinds.size()));
          long hash = Signatures.hash(type.map(), bytes);
          assertEquals(Signatures.hash(flat(kinds), bytes), hash);
          if (!kinds.isEmpty() && kinds.getLast().size() > 1) {
            assertEquals(-1, type.map().elements(bytes - 1));
          }
          if (!kinds.equals(kinds.reversed())) {
            assertThat(Signatures.hash(flat(kinds.reversed()), bytes)).isNotEqualTo(hash);
          }
        });
  }

  private static TypeMap flat(List<Primitive> kinds) {
    long[] ones = LongStream.range(0, kinds.size()).map(_ -> 1).toArray();
    TypeMap[] types =
        kinds.stream().map(k -> TypeMap.PREDEFINED.get(k.ordinal())).toArray(TypeMap[]::new);
    return Types.struct(ones, ones, types);
  }

  private static void inPieces(Random random, int bytes, BiConsumer<Integer, Integer> action) {
    int longest = 1 << random.nextInt(14);
    int at = 0;
    while (at < bytes) {
      int piece = Math.min(bytes - at, 1 + random.nextInt(longest));
      action.accept(at, piece);
      at += piece;
    }
  }

  private static void forEachType(BiConsumer<ListedType, Random> property) {
    for (int seed = 0; seed < SEEDS; seed++) {
      Random random = new Random(seed * 0x9E3779B97F4A7C15L);
      try {
        property.accept(ListedType.random(random, random.nextInt(5)), random);
      } catch (AssertionError | RuntimeException e) {
        throw new AssertionError("seed " + seed + ": " + e, e);
      }
    }
  }
}
