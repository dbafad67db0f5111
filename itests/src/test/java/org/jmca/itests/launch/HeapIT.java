package org.jmca.itests.launch;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.util.List;
import org.jmca.itests.harness.Launch;
import org.junit.jupiter.api.Test;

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
  void aLoneRankMayUseThreeQuartersOfTheMemory() {
    for (Launch lone :
        List.of(Launch.job(1, Allocates.class, 1), Launch.singleton(Allocates.class, 1))) {
      assertThat(Double.parseDouble(lone.run().assertClean().out())).isBetween(0.7, 0.76);
    }
  }
}
