package org.jmca.itests.swap;

import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import mpi.Session;
import org.jmca.base.Components;
import org.jmca.runtime.Rank;
import org.jmca.runtime.RankOptions;
import org.jmca.runtime.swap.Swaps;
import org.jmca.shaded.osgi.framework.Bundle;
import org.jmca.shaded.osgi.framework.BundleContext;
import org.jmca.shaded.osgi.framework.BundleException;
import org.jmca.shaded.osgi.framework.FrameworkUtil;

/**
 * Random changes under checked traffic. The arguments are the seed, the number of changes, the
 * folder of components, and who makes them: "operator" or "container".
 */
public final class Soak {
  private static final List<String> UPDATED =
      List.of(
          "btl/sm",
          "btl/tcp",
          "btl/self",
          "pml/ob1",
          "ptl/tcp",
          "coll/tuned",
          "coll/basic",
          "coll/sm",
          "coll/inter");
  private static final List<String> DISPENSABLE = List.of("btl/sm", "coll/tuned", "coll/sm");
  private static final List<String> ALGORITHMS = List.of("ignore", "ring", "recursive_doubling");

  private final Rank rank;
  private final Random random;
  private final Path components;
  private final Set<String> stopped = new HashSet<>();

  private Soak(Rank rank, long seed, Path components) {
    this.rank = rank;
    this.random = new Random(seed);
    this.components = components;
  }

  public static void main(String[] args) throws Exception {
    Rank rank = Rank.start(RankOptions.ofProcess());
    Session session = Session.over(rank, rank::close);
    Soak soak = new Soak(rank, Long.parseLong(args[0]), Path.of(args[2]));
    int changes = Integer.parseInt(args[1]);
    Loaders loaders = new Loaders(rank);
    Traffic traffic = new Traffic(session.world());
    for (int quarter = 1; quarter <= 4; quarter++) {
      int first = (quarter - 1) * changes / 4;
      Thread operator =
          new Thread(() -> soak.change(first, changes / 4, args[3].equals("container"), loaders));
      boolean operates = rank.job().rank() == rank.job().size() - 1;
      if (operates) {
        operator.start();
      }
      traffic.runUntil(() -> operates && !operator.isAlive());
      traffic.round();
      int collected = loaders.awaitCollection();
      if (operates) {
        System.out.println("after " + quarter * changes / 4 + " " + resources() + " " + collected);
      }
    }
    session.close();
  }

  private void change(int first, int count, boolean byContainer, Loaders loaders) {
    for (int i = first; i < first + count; i++) {
      // Every component has its turn, however short the soak.
      String component = i < UPDATED.size() ? UPDATED.get(i) : pick(UPDATED);
      try {
        if (byContainer) {
          commandContainer(component, i < UPDATED.size() ? i % 3 : random.nextInt(3));
        } else {
          operate(component, i < UPDATED.size() ? 0 : random.nextInt(4));
        }
      } catch (IOException | BundleException e) {
        throw new IllegalStateException("change " + i + " of " + component, e);
      }
      loaders.look();
      LockSupport.parkNanos(random.nextInt(10_000_000));
    }
    // So that every measurement finds the same components open.
    for (String component : stopped) {
      rank.swaps().start(component);
    }
    stopped.clear();
  }

  private void operate(String component, int kind) throws IOException {
    Swaps swaps = rank.swaps();
    if (kind < 2) {
      swaps.update(jarOf(component).toString(), Files.readAllBytes(jarOf(component)));
    } else if (kind == 2) {
      String spare = pick(DISPENSABLE);
      String _ = stopped.remove(spare) ? swaps.start(spare) : stop(spare);
    } else if (!stopped.contains("coll/tuned")) {
      swaps.set("coll_tuned_allreduce_algorithm", pick(ALGORITHMS));
    } else {
      swaps.set("pml_ob1_priority", Integer.toString(1 + random.nextInt(50)));
    }
  }

  private String stop(String component) {
    stopped.add(component);
    return rank.swaps().stop(component);
  }

  private void commandContainer(String component, int kind) throws IOException, BundleException {
    Bundle bundle = bundleOf(rank, component);
    BundleContext framework = bundle.getBundleContext().getBundle(0).getBundleContext();
    try (InputStream jar = Files.newInputStream(jarOf(component))) {
      if (kind == 0) {
        bundle.update(jar);
      } else if (kind == 1) {
        bundle.stop();
        LockSupport.parkNanos(random.nextInt(30_000_000));
        bundle.start();
      } else {
        bundle.uninstall();
        framework.installBundle(jarOf(component).toUri().toString(), jar).start();
      }
    }
  }

  static Bundle bundleOf(Rank rank, String component) {
    String[] parts = component.split("/", -1);
    Components<?> framework =
        rank.mca().frameworks().stream()
            .filter(open -> open.framework().name().equals(parts[0]))
            .findFirst()
            .orElseThrow();
    return FrameworkUtil.getBundle(framework.instance(parts[1]).component().getClass());
  }

  private Path jarOf(String component) {
    return components.resolve("mca-" + component.replace('/', '-') + ".jar");
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  /** Kilobytes of heap and of metaspace, then threads, descriptors, mappings and classes. */
  private static String resources() throws IOException {
    System.gc();
    long metaspace =
        ManagementFactory.getMemoryPoolMXBeans().stream()
            .filter(pool -> pool.getName().equals("Metaspace"))
            .mapToLong(pool -> pool.getUsage().getUsed())
            .sum();
    long heap =
        ManagementFactory.getMemoryPoolMXBeans().stream()
            .filter(pool -> pool.getType() == MemoryType.HEAP)
            .mapToLong(pool -> pool.getCollectionUsage().getUsed())
            .sum();
    long mappings =
        Files.readAllLines(Path.of("/proc/self/maps")).stream()
            .filter(line -> line.contains("/dev/shm"))
            .count();
    try (Stream<Path> descriptors = Files.list(Path.of("/proc/self/fd"))) {
      return "%d %d %d %d %d %d"
          .formatted(
              heap >> 10,
              metaspace >> 10,
              ManagementFactory.getThreadMXBean().getThreadCount(),
              descriptors.count(),
              mappings,
              ManagementFactory.getClassLoadingMXBean().getLoadedClassCount());
    }
  }
}
