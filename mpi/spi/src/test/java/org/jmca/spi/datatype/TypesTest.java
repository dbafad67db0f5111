package org.jmca.spi.datatype;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jmca.spi.datatype.TypeMap.BYTE;
import static org.jmca.spi.datatype.TypeMap.DOUBLE;
import static org.jmca.spi.datatype.TypeMap.INT;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.jmca.spi.MpiError;
import org.junit.jupiter.api.Test;

class TypesTest {
  @Test
  void extentsArePaddedAsInC() {
    assertThat(struct(DOUBLE, 0, INT, 8).extent()).isEqualTo(16);
    assertThat(Types.hvector(2, 1, 6, INT).extent()).isEqualTo(12);
    assertThat(List.of(TypeMap.INT2, TypeMap.SHORT_INT, TypeMap.LONG_INT, TypeMap.FLOAT_INT))
        .map(pair -> pair.size() + "/" + pair.extent())
        .containsExactly("8/8", "6/8", "12/16", "8/8");
  }

  @Test
  void resizedBoundsHideTheOthersAndGetNoPadding() {
    TypeMap type = struct(Types.resized(INT, -3, 9), 0, DOUBLE, 100);

    assertThat(type.lb()).isEqualTo(-3);
    assertThat(type.extent()).isEqualTo(9);
    assertThat(type.trueExtent()).isEqualTo(108);
  }

  @Test
  void aRegularTypeOfBillionsIsATinyPlan() {
    int[] sizes = {2000, 2000, 2000};
    TypeMap box =
        Types.subarray(sizes, new int[] {1000, 1000, 1000}, new int[] {1, 2, 3}, true, INT);
    TypeMap column = Types.vector(4_000_000_000L, 1, 2, DOUBLE);

    assertThat(box.plan.steps).hasSize(1);
    assertThat(column.plan.steps).hasSize(1);
    assertThat(TypeCodec.encode(box)).hasSizeLessThan(80);
    assertThat(offsets(box, box.size() - 4, 1))
        .containsExactly(4L * ((1000L * 2000 + 1001) * 2000 + 1002));
    assertThat(offsets(column, column.size() - 1, 1)).containsExactly(16 * 3_999_999_999L + 7);
    assertThat(column.elements(column.size() - 8)).isEqualTo(3_999_999_999L);
  }

  @Test
  void evenlySpacedBlocksFoldIntoOneStep() {
    long[] ones = LongStream.range(0, 1000).map(_ -> 1).toArray();
    long[] places = LongStream.range(0, 1000).map(i -> 3 * i).toArray();

    assertThat(Types.indexed(ones, places, DOUBLE).plan.steps).hasSize(1);
  }

  @Test
  void nestingIsNotLimitedByTheStack() {
    int depth = 20_000;
    Random random = new Random(1);
    TypeMap type = BYTE;
    List<Long> expected = new ArrayList<>(List.of(0L));
    for (int i = 0; i < depth; i++) {
      expected.add(expected.getLast() + 1 + random.nextInt(4));
      type = struct(type, 0, i % 2 == 0 ? TypeMap.BOOLEAN : BYTE, expected.getLast());
    }

    assertThat(offsets(type, 0, type.size())).isEqualTo(expected);
    assertThat(offsets(TypeCodec.decode(TypeCodec.encode(type)), 0, type.size()))
        .isEqualTo(expected);
    assertThat(type.elements(2)).isEqualTo(2);
  }

  @Test
  void aSubarrayFollowsTheOrder() {
    int[] sizes = {3, 4};
    int[] subsizes = {2, 2};
    int[] starts = {1, 1};
    TypeMap inC = Types.subarray(sizes, subsizes, starts, true, BYTE);
    TypeMap inFortran = Types.subarray(sizes, subsizes, starts, false, BYTE);

    assertThat(offsets(inC, 0, 5)).containsExactly(5L, 6L, 9L, 10L, 17L);
    assertThat(offsets(inFortran, 0, 5)).containsExactly(4L, 5L, 7L, 8L, 16L);
  }

  @Test
  void aDarrayGivesEachRankTheElementsDealtToIt() {
    Random random = new Random(2);
    for (int round = 0; round < 300; round++) {
      int[] sizes = random.ints(2, 1, 12).toArray();
      int[] blocks = random.ints(2, 1, 14).toArray();
      int[] grid = random.ints(2, 1, 4).toArray();
      boolean rowMajor = random.nextBoolean();
      int rank = random.nextInt(grid[0] * grid[1]);
      List<Long> expected = new ArrayList<>();
      for (long at = 0; at < (long) sizes[0] * sizes[1]; at++) {
        long row = rowMajor ? at / sizes[1] : at % sizes[0];
        long column = rowMajor ? at % sizes[1] : at / sizes[0];
        if (row / blocks[0] % grid[0] * grid[1] + column / blocks[1] % grid[1] == rank) {
          expected.add(at);
        }
      }

      TypeMap share = Types.darray(rank, sizes, blocks, grid, rowMajor, BYTE);

      assertThat(offsets(share, 0, share.size())).isEqualTo(expected);
      assertThat(share.extent()).isEqualTo((long) sizes[0] * sizes[1]);
    }
  }

  @Test
  void badArgumentsAreNamed() {
    TypeMap huge = Types.contiguous(1L << 50, INT);
    int[] four = {4};
    refused(() -> Types.contiguous(-1, INT), "MPI_ERR_COUNT", "-1");
    refused(() -> Types.vector(1, -2, 1, INT), "MPI_ERR_ARG", "-2");
    refused(() -> Types.indexed(new long[] {1, -3}, new long[2], INT), "block 1", "-3");
    refused(() -> Types.indexed(new long[2], new long[1], INT), "2 block lengths", "only 1");
    refused(() -> Types.subarray(four, four, new int[] {1}, true, INT), "index 1", "size 4");
    refused(() -> Types.darray(4, four, four, four, true, INT), "rank 4", "[4]");
    refused(() -> Types.contiguous(1L << 20, huge), "MPI_ERR_ARG", "2^60");
    refused(() -> Types.vector(2, 1, 1L << 40, huge), "MPI_ERR_ARG", "2^60");
    refused(() -> Types.hvector(1L << 40, 1, 0, huge), "MPI_ERR_ARG", "2^60");
    refused(() -> Types.resized(INT, 1, Long.MAX_VALUE), "MPI_ERR_ARG", "2^60");
  }

  private static void refused(ThrowingCallable call, String... words) {
    assertThatThrownBy(call).isInstanceOf(MpiError.class).hasMessageContainingAll(words);
  }

  private static TypeMap struct(TypeMap first, long firstAt, TypeMap second, long secondAt) {
    return Types.struct(
        new long[] {1, 1}, new long[] {firstAt, secondAt}, new TypeMap[] {first, second});
  }

  private static List<Long> offsets(TypeMap type, long position, long bytes) {
    List<Long> offsets = new ArrayList<>();
    type.forEachRun(position, bytes, (at, n) -> LongStream.range(at, at + n).forEach(offsets::add));
    return offsets;
  }
}
