package org.jmca.itests.launch;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jmca.itests.harness.Launch;
import org.jmca.itests.harness.Needs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A program can allocate under jmca run what it can under plain java. */
class HeapIT {
  /** Allocates so many MiB in one array, and prints its heap's share of the memory. */
  public static final class Allocates {
    public static void main(String[] args) {
      double[] array = new double[Integer.parseInt(args[0]) << 17];
      long memory =
          ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
      System.out.println((double) Runtime.getRuntime().maxMemory() / memory + array[0]);
    }
  }

  @Test
  void oneArrayMayTakeMostOfTheHeap() {
    // The JDK chooses a collector that allows it wherever there are two cores and 2 GB.
    Launch.job(1, Allocates.class, 200)
        .options("-J-Xmx256m", "-J-XX:+AlwaysActAsServerClassMachine")
        .run()
        .assertClean();
  }

  @Test
  void aBoundRankAllocatesAsAnUnboundOne() {
    Needs.program("taskset");
    Needs.that(Runtime.getRuntime().availableProcessors() > 1, "two cores");
    Launch.job(1, Allocates.class, 200)
        .options("-J-Xmx256m", "--bind-to", "hwthread")
        .run()
        .assertClean();
  }

  @Test
  void aCollectorAndASizeInAFileOfOptionsStand(@TempDir Path folder) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("options"), "-XX:+UseParallelGC\n-XX:MaxRAMPercentage=10\n");
    String share =
        Launch.job(1, Allocates.class, 1)
            .env("JDK_JAVA_OPTIONS", "@" + file)
            .run()
            .assertStatus(0)
            .out();
    assertThat(Double.parseDouble(share)).isBetween(0.08, 0.11);
  }

  @Test
  void aLoneRankMayUseThreeQuartersOfTheMemory() {
    for (Launch lone :
        List.of(Launch.job(1, Allocates.class, 1), Launch.singleton(Allocates.class, 1))) {
      assertThat(Double.parseDouble(lone.run().assertClean().out())).isBetween(0.7, 0.76);
    }
  }
}
