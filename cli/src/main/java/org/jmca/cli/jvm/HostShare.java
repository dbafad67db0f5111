package org.jmca.cli.jvm;

import java.util.ArrayList;
import java.util.List;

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

  private static final int PERCENT_FOR_ALL = 75;

  private static final int YOUNG_GENERATIONS_IN_SHARE = 6;

  private static final long SMALLEST_YOUNG_GENERATION = 8 << 20;
  private static final long MOST_WITH_NARROW_POINTERS = 30L << 30;
  private static final long LEAST_FOR_G1 = 2L << 30;

  /** A user who gives one of these has taken the heap's size in hand. */
  private static final List<String> HEAP_OPTIONS =
      List.of(
          "-Xmx",
          "-Xms",
          "-Xmn",
          "-XX:MaxHeapSize=",
          "-XX:MinHeapSize=",
          "-XX:InitialHeapSize=",
          "-XX:NewSize=",
          "-XX:MaxNewSize=",
          "-XX:NewRatio=",
          "-XX:MaxRAM",
          "-XX:MinRAM",
          "-XX:InitialRAM",
          "-XX:+UseCompressedOops",
          "-XX:-UseCompressedOops",
          "-XX:Flags=");

  private static final List<String> CONCURRENT_COLLECTORS =
      List.of("-XX:+UseZGC", "-XX:+UseShenandoahGC");
  private static final List<String> OTHER_COLLECTORS =
      List.of(
          "-XX:+UseSerialGC",
          "-XX:+UseParallelGC",
          "-XX:+UseEpsilonGC",
          "-XX:-UseG1GC",
          "-XX:Flags=");

  /** This JVM has the JDK's default heap, which is far quicker to ask for than the memory. */
  static HostShare ofThisHost(int jvms) {
    Runtime runtime = Runtime.getRuntime();
    return new HostShare(jvms, 4 * runtime.maxMemory(), runtime.availableProcessors());
  }

  List<String> options(UsersOptions users) {
    List<String> options = new ArrayList<>();
    if (cores > 1
        && memory >= LEAST_FOR_G1
        && !users.hasAny(CONCURRENT_COLLECTORS)
        && !users.hasAny(OTHER_COLLECTORS)) {
      // As a plain java chooses here. A rank that is bound to one core would choose otherwise.
      options.add("-XX:+UseG1GC");
    }
    if (jvms > AS_THE_JDK_HAS_IT
        && !users.hasAny(List.of("-XX:ParallelGCThreads=", "-XX:ConcGCThreads="))) {
      options.add("-XX:ParallelGCThreads=" + Math.min(cores, Math.clamp(2L * cores / jvms, 2, 8)));
    }
    if (users.hasAny(HEAP_OPTIONS)) {
      return options;
    }
    if (jvms < AS_THE_JDK_HAS_IT) {
      options.add(jvms == 1 ? "-XX:MaxRAMPercentage=75" : "-XX:MaxRAMPercentage=37.5");
    } else if (jvms > AS_THE_JDK_HAS_IT) {
      options.addAll(againstGarbage(users));
    }
    if (hasWidePointers(users)) {
      options.add("-XX:-UseCompressedOops");
    }
    return options;
  }

  /** Whether the heap is too large for 32-bit pointers, and so needs another start-up cache. */
  boolean hasWidePointers(UsersOptions users) {
    if (!users.hasAny(HEAP_OPTIONS)) {
      return jvms < AS_THE_JDK_HAS_IT && share() > MOST_WITH_NARROW_POINTERS;
    }
    String limit = users.valueOf("-Xmx");
    return users.hasAny(List.of("-XX:-UseCompressedOops"))
        || (limit != null && isAtLeast32Gibibytes(limit));
  }

  /**
   * The limits of many ranks add up to more than the memory. So each heap starts within its share,
   * and grows only for live data: G1 would also grow it to save time, which busy cores make scarce.
   * The sizes are in bytes, since a percentage lifts the cap that keeps pointers narrow.
   */
  private List<String> againstGarbage(UsersOptions users) {
    long share = Math.min(share(), MOST_WITH_NARROW_POINTERS / 2);
    if (users.hasAny(CONCURRENT_COLLECTORS)) {
      return List.of("-XX:SoftMaxHeapSize=" + share);
    }
    long young = Math.max(share / YOUNG_GENERATIONS_IN_SHARE, SMALLEST_YOUNG_GENERATION);
    return List.of(
        "-XX:MaxNewSize=" + young,
        "-XX:InitialHeapSize=" + 3 * young,
        "-XX:+UnlockExperimentalVMOptions",
        "-XX:G1ExpandByPercentOfAvailable=0");
  }

  private long share() {
    return memory * PERCENT_FOR_ALL / 100 / jvms;
  }

  private static boolean isAtLeast32Gibibytes(String size) {
    int unit =
        size.isEmpty() ? -1 : "kmgt".indexOf(Character.toLowerCase(size.charAt(size.length() - 1)));
    try {
      return Long.parseLong(unit < 0 ? size : size.substring(0, size.length() - 1))
              << (10 * (unit + 1))
          >= 32L << 30;
    } catch (NumberFormatException _) {
      return false; // The JVM will say so.
    }
  }
}
