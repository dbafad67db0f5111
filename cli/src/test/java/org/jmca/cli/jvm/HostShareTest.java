package org.jmca.cli.jvm;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class HostShareTest {
  private static final long GIB = 1L << 30;

  @Test
  void fewRanksShareThreeQuartersAndNoneGetsLessThanTheJdkGives() {
    assertThat(options(1, 8 * GIB)).containsExactly("-XX:MaxRAMPercentage=75");
    assertThat(options(2, 8 * GIB)).containsExactly("-XX:MaxRAMPercentage=37.5");
    assertThat(options(3, 8 * GIB)).isEmpty();
    assertThat(options(16, 8 * GIB)).noneMatch(option -> option.contains("MaxRAM"));
  }

  @Test
  void manyRanksGetASmallYoungGenerationAndFewCollectorThreads() {
    assertThat(options(16, 8 * GIB))
        .contains(
            "-XX:MaxNewSize=" + GIB / 16,
            "-XX:G1ExpandByPercentOfAvailable=0",
            "-XX:ParallelGCThreads=2");
  }

  @Test
  void aHeapPast32GibibytesHasWidePointers() {
    assertThat(options(1, 64 * GIB)).contains("-XX:-UseCompressedOops");
    assertThat(options(2, 64 * GIB)).doesNotContain("-XX:-UseCompressedOops");
  }

  @Test
  void aUsersOwnSizeStands() {
    for (String own : List.of("-Xmx1g", "-XX:MaxRAMPercentage=10", "-XX:MaxHeapSize=1g")) {
      assertThat(new HostShare(1, 64 * GIB, 16).options(List.of(own))).isEmpty();
      assertThat(new HostShare(8, 64 * GIB, 16).options(List.of(own)))
          .containsExactly("-XX:ParallelGCThreads=4");
    }
    assertThat(new HostShare(1, GIB, 16).options(List.of("-DPROGRAM=1"))).isNotEmpty();
  }

  private static List<String> options(int jvms, long memory) {
    return new HostShare(jvms, memory, 16).options(List.of());
  }
}
