package org.jmca.itests.swap;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jmca.itests.harness.Distribution;
import org.jmca.itests.harness.Launch;
import org.jmca.itests.harness.Outcome;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Seeded random changes under checked traffic. Every replaced class loader must be collected. */
class SoakIT {
  private static final long SEED = Long.getLong("soak.seed", 2026);

  @ParameterizedTest
  @ValueSource(strings = {"operator", "container"})
  void shortSoak(String who) {
    List<long[]> readings = soak(3, 40, who);
    assertThat(readings.getLast()[7]).as("class loaders collected").isGreaterThan(8);
  }

  @Test
  @Tag("soak")
  void aThousandChangesLeaveNothingBehind() {
    List<long[]> readings = soak(2, 1000, "operator");
    long[] warm = readings.getFirst();
    long[] last = readings.getLast();
    assertThat(last[1]).as("kB of heap").isLessThan(warm[1] + 1024);
    // These two settle later: the compiler's profiles fill, and libc's copy is bound once it pays.
    long[] halfway = readings.get(1);
    assertThat(last[2]).as("kB of metaspace").isLessThan(halfway[2] + 1024);
    assertThat(last[6]).as("classes").isLessThan(halfway[6] + 30);
    assertThat(last[3]).as("threads").isLessThan(warm[3] + 3);
    assertThat(last[4]).as("descriptors").isLessThan(warm[4] + 6);
    assertThat(last[5]).as("shared mappings").isLessThan(warm[5] + 6);
  }

  private static List<long[]> soak(int ranks, int changes, String who) {
    Path components = Distribution.HOME.resolve("components");
    Launch job = Launch.job(ranks, Soak.class, SEED, changes, components, who);
    Outcome outcome =
        (who.equals("container") ? job.withNothingLinked() : job)
            .optimised()
            .mca("mpi_successor_timeout", 30)
            .limit(Duration.ofSeconds(120 + changes))
            .run()
            .assertClean();
    System.out.println(
        "changes, heap kB, metaspace kB, threads, descriptors, mappings, classes, collected");
    System.out.print(outcome.out());
    assertThat(outcome.lines()).hasSize(4);
    return outcome.lines().stream()
        .map(line -> Stream.of(line.split(" ")).skip(1).mapToLong(Long::parseLong).toArray())
        .toList();
  }
}
