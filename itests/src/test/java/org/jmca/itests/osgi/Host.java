package org.jmca.itests.osgi;

import java.io.IOException;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.osgi.framework.Bundle;
import org.osgi.framework.Constants;
import org.osgi.framework.FrameworkEvent;
import org.osgi.framework.launch.Framework;
import org.osgi.framework.launch.FrameworkFactory;

/**
 * A program that runs a scenario in the framework on its class path, stops that, and lives on to
 * print what was left. Its arguments are a folder for the cache, the scenario's two properties, and
 * bundles, the scenario's last.
 */
public final class Host {
  private static final long PATIENCE_MILLIS = 60_000;
  private static final long LAST_THREAD_SECONDS = 10;

  private Host() {}

  public static void main(String[] args) throws Exception {
    SocketChannel.open().close(); // The JDK keeps a socket of its own from the first use on.
    Set<String> before = held();
    Path cache = Files.createTempDirectory(Path.of(args[0]), "cache");
    Framework framework =
        ServiceLoader.load(FrameworkFactory.class)
            .findFirst()
            .orElseThrow()
            .newFramework(
                Map.of(
                    "felix.resolver.parallelism", // Felix's own pool would outlive it.
                    "1",
                    Constants.FRAMEWORK_STORAGE,
                    cache.toString(),
                    Constants.FRAMEWORK_SYSTEMPACKAGES_EXTRA,
                    "org.slf4j;version=2.0",
                    "cycled",
                    args[1],
                    "blocked",
                    args[2]));
    framework.start();
    framework.getBundleContext().addFrameworkListener(Host::report);
    List<Bundle> bundles = new ArrayList<>();
    for (String jar : List.of(args).subList(3, args.length)) {
      bundles.add(framework.getBundleContext().installBundle(Path.of(jar).toUri().toString()));
    }
    for (Bundle bundle : bundles) {
      bundle.start();
    }
    Class<?> scenario = bundles.getLast().loadClass("org.jmca.itests.osgi.app.Scenario");
    try {
      System.out.println(((Callable<?>) scenario.getConstructor().newInstance()).call());
    } catch (Exception | AssertionError e) {
      e.printStackTrace();
      System.exit(1);
    }
    Set<String> during = newSince(before);
    System.out.println(
        "held " + new TreeSet<>(during.stream().map(each -> each.split(" ", 2)[0]).toList()));
    framework.stop();
    if (framework.waitForStop(PATIENCE_MILLIS).getType() != FrameworkEvent.STOPPED) {
      throw new AssertionError("the container did not stop");
    }
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(LAST_THREAD_SECONDS);
    while (!newSince(before).isEmpty() && System.nanoTime() - deadline < 0) {
      Thread.sleep(20);
    }
    System.out.println("left " + newSince(before));
  }

  private static void report(FrameworkEvent event) {
    if (event.getType() == FrameworkEvent.ERROR) {
      event.getThrowable().printStackTrace();
    }
  }

  private static Set<String> newSince(Set<String> before) throws IOException {
    Set<String> now = held();
    now.removeAll(before);
    return now;
  }

  /** Threads, shared mappings, sockets, selectors and shared-memory files. */
  static Set<String> held() throws IOException {
    Set<String> held = new TreeSet<>();
    Thread.getAllStackTraces().keySet().forEach(thread -> held.add("thread " + thread));
    for (String line : Files.readAllLines(Path.of("/proc/self/maps"))) {
      if (line.contains("jmca-") && line.contains("rw-s")) {
        held.add("mapping " + line);
      }
    }
    try (Stream<Path> descriptors = Files.list(Path.of("/proc/self/fd"))) {
      for (Path descriptor : descriptors.toList()) {
        try {
          String target = Files.readSymbolicLink(descriptor).toString();
          if (target.matches("(socket:|anon_inode:|/dev/shm/).*")) {
            held.add("descriptor " + target);
          }
        } catch (NoSuchFileException _) {
          // It has been closed since the listing.
        }
      }
    }
    return held;
  }
}
