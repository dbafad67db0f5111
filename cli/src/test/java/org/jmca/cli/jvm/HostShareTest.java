package org.jmca.cli.jvm;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HostShareTest {
  private static final long GIB = 1L << 30;
  private static final String G1 = "-XX:+UseG1GC";

  @Test
  void fewRanksShareThreeQuartersAndNoneGetsLessThanTheJdkGives() {
    assertThat(options(1, 8 * GIB)).containsExactly(G1, "-XX:MaxRAMPercentage=75");
    assertThat(options(2, 8 * GIB)).containsExactly(G1, "-XX:MaxRAMPercentage=37.5");
    assertThat(options(3, 8 * GIB)).containsExactly(G1);
    assertThat(options(16, 8 * GIB)).noneMatch(option -> option.contains("MaxRAM"));
  }

  @Test
  void theHeapsOfManyRanksStartWithinTheirShareAndGrowOnlyForLiveData() {
    assertThat(options(16, 8 * GIB))
        .contains(
            "-XX:MaxNewSize=" + GIB / 16,
            "-XX:InitialHeapSize=" + 3 * GIB / 16,
            "-XX:G1ExpandByPercentOfAvailable=0",
            "-XX:ParallelGCThreads=2");
  }

  @Test
  void manyRanksOfALargeHostKeepNarrowPointers() {
    assertThat(options(4, 2048 * GIB))
        .contains("-XX:InitialHeapSize=" + 15 * GIB / 2)
        .noneMatch(option -> option.contains("RAM"));
  }

  @Test
  void aCollectorThatTakesItsInitialHeapAtOnceGetsNone() {
    assertThat(options(6, 8 * GIB, "-XX:+UseZGC"))
        .containsExactly("-XX:ParallelGCThreads=5", "-XX:SoftMaxHeapSize=" + GIB);
  }

  @Test
  void aHeapPast32GibibytesHasWidePointers() {
    assertThat(options(1, 64 * GIB)).contains("-XX:-UseCompressedOops");
    assertThat(options(2, 64 * GIB)).doesNotContain("-XX:-UseCompressedOops");
    HostShare share = new HostShare(8, 512 * GIB, 16);
    assertThat(share.hasWidePointers(new UsersOptions(List.of("-Xmx1g", "-Xmx40G")))).isTrue();
    assertThat(share.hasWidePointers(new UsersOptions(List.of("-Xmx31000m")))).isFalse();
  }

  @Test
  void aUsersOwnSizeAndCollectorStand() {
    for (String own : List.of("-Xmx1g", "-XX:MaxRAMPercentage=10", "-XX:MaxHeapSize=1g")) {
      assertThat(options(1, 64 * GIB, own, "-XX:+UseParallelGC")).isEmpty();
      assertThat(options(8, 64 * GIB, own)).containsExactly(G1, "-XX:ParallelGCThreads=4");
    }
    assertThat(options(1, 8 * GIB, "-XX:ErrorFile=PROGRAM.err", "-XX:NonProfiledCodeHeapSize=9m"))
        .contains("-XX:MaxRAMPercentage=75");
  }

  @Test
  void optionsCountWhereverTheyAreGiven(@TempDir Path folder) throws IOException {
    Files.writeString(folder.resolve("first"), "# -Xms1g\r\n-Xmn1m # young\r\n");
    Files.writeString(folder.resolve("args"), "\"-Xmx2g\"");
    Files.writeString(folder.resolve("flags"), "-Xss1m\t-Xint");
    Map<String, String> environment =
        Map.of("JAVA_TOOL_OPTIONS", "-ea\n-Xmx1g", "JDK_JAVA_OPTIONS", "@args @missing");
    UsersOptions all =
        UsersOptions.of(List.of("-XX:VMOptionsFile=flags"), environment, folder)
            .after(folder.resolve("first"));
    assertThat(all.words())
        .containsSubsequence("-Xmn1m", "-ea", "-Xmx1g", "-Xmx2g", "-Xss1m", "-Xint")
        .doesNotContain("-Xms1g");
  }

  private static List<String> options(int jvms, long memory, String... users) {
    return new HostShare(jvms, memory, 16).options(new UsersOptions(List.of(users)));
  }
}
