package org.jmca.cli.jvm;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * A rank's share of its host, as JVM options. The JDK gives every JVM a quarter of the memory and
 * all the cores: too little for a lone rank, and too much for each of many.
 *
 * @param jvms how many share the host
 * @param memory the bytes of the machine or the container
 */
record HostShare(int jvms, long memory, int cores) {
  /** So many fit into three quarters of the memory with the JDK's own limit. */
  static final int AS_THE_JDK_HAS_IT = 3;

  private static final double PERCENT_FOR_ALL = 75;

  private static final int YOUNG_GENERATIONS_IN_SHARE = 6;

  private static final long SMALLEST_YOUNG_GENERATION = 8 << 20;
  private static final long MOST_WITH_NARROW_POINTERS = 30L << 30;

  /** A user who gives one of these has taken the heap's size in hand. */
  private static final List<String> HEAP_OPTIONS =
      List.of("-Xmx", "-Xms", "-Xmn", "HeapSize", "NewSize", "NewRatio", "RAM", "CompressedOops");

  /** This JVM has the JDK's default heap, which is far quicker to ask for than the memory. */
  static HostShare ofThisHost(int jvms) {
    Runtime runtime = Runtime.getRuntime();
    return new HostShare(jvms, 4 * runtime.maxMemory(), runtime.availableProcessors());
  }

  /** {@code usersOptions} has those of the environment too. */
  List<String> options(List<String> usersOptions) {
    List<String> options = new ArrayList<>();
    if (jvms > AS_THE_JDK_HAS_IT && !mentions(usersOptions, List.of("GCThreads"))) {
      options.add("-XX:ParallelGCThreads=" + Math.min(cores, Math.clamp(2L * cores / jvms, 2, 8)));
    }
    if (mentions(usersOptions, HEAP_OPTIONS)) {
      return options;
    }
    if (jvms < AS_THE_JDK_HAS_IT) {
      options.add(jvms == 1 ? "-XX:MaxRAMPercentage=75" : "-XX:MaxRAMPercentage=37.5");
    } else if (jvms > AS_THE_JDK_HAS_IT) {
      options.addAll(againstGarbage());
    }
    if (hasWidePointers(usersOptions)) {
      options.add("-XX:-UseCompressedOops");
    }
    return options;
  }

  /**
   * The limits of many ranks add up to more than the memory. So each heap starts within its share,
   * and grows only for live data: G1 would also grow it to save time, which busy cores make scarce.
   */
  private List<String> againstGarbage() {
    double percent = PERCENT_FOR_ALL / jvms;
    long young = (long) (memory * percent / 100 / YOUNG_GENERATIONS_IN_SHARE);
    return List.of(
        "-XX:MaxNewSize=" + Math.max(young, SMALLEST_YOUNG_GENERATION),
        String.format(Locale.ROOT, "-XX:InitialRAMPercentage=%f", percent / 2),
        "-XX:+UnlockExperimentalVMOptions",
        "-XX:G1ExpandByPercentOfAvailable=0");
  }

  /** Whether the heap is too large for 32-bit pointers, and so needs another start-up cache. */
  boolean hasWidePointers(List<String> usersOptions) {
    return jvms < AS_THE_JDK_HAS_IT
        && memory * PERCENT_FOR_ALL / 100 / jvms > MOST_WITH_NARROW_POINTERS
        && !mentions(usersOptions, HEAP_OPTIONS);
  }

  private static boolean mentions(List<String> options, List<String> parts) {
    for (String option : options) {
      for (String part : parts) {
        if (option.startsWith("-X") && option.contains(part)) {
          return true;
        }
      }
    }
    return false;
  }
}
