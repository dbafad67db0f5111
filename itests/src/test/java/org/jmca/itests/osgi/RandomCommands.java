package org.jmca.itests.osgi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jmca.itests.osgi.TestContainer.APP;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.osgi.framework.BundleException;
import org.osgi.framework.wiring.FrameworkWiring;

/** A container's commands in a seeded random order, under an application that keeps working. */
final class RandomCommands {
  private static final List<String> NEEDED =
      List.of("api", "runtime", "btl.self", "pml.ob1", "ptl.singleton");
  private static final int COMMANDS_PER_ROUND = 12;

  static final class Case {
    private Case() {}

    static void leaveAContainerThatWorks(TestContainer container) throws Exception {
      container.set("jmca.pml_monitoring_enable", 1);
      container.launch().start(TestContainer.LIBRARY).startWorker();
      RandomCommands commands = new RandomCommands(container);
      try {
        for (int round = Integer.parseInt(System.getenv("ROUNDS")); round > 0; round--) {
          commands.restore();
          for (int i = 0; i < COMMANDS_PER_ROUND; i++) {
            commands.giveOne();
          }
        }
        commands.restore();
      } catch (Exception | AssertionError failure) {
        throw new AssertionError("after " + commands.done, failure);
      }
    }
  }

  private final TestContainer container;
  private final Random random = new Random(Long.parseLong(System.getenv("SEED")));
  private final List<String> all = new ArrayList<>(TestContainer.LIBRARY);
  private final List<String> done = new ArrayList<>();

  private RandomCommands(TestContainer container) {
    this.container = container;
    all.addAll(NEEDED.subList(2, NEEDED.size()));
    all.addAll(
        List.of(
            APP,
            "pml.monitoring",
            "pml.check",
            "coll.basic",
            "coll.self",
            "coll.tuned",
            "btl.tcp",
            "io.nio",
            "hook.status"));
  }

  private void giveOne() throws Exception {
    String name = all.get(random.nextInt(all.size()));
    String verb =
        container.bundle(name) == null
            ? "install"
            : List.of("start", "stop", "stop", "update", "update", "refresh", "uninstall", "level")
                .get(random.nextInt(8));
    done.add(verb + " " + name);
    long began = System.nanoTime();
    try {
      switch (verb) {
        case "install" -> container.install(name);
        case "start" -> container.start(name);
        case "stop" -> container.bundle(name).stop();
        case "update" -> container.bundle(name).update();
        case "refresh" -> container.refresh(name);
        case "uninstall" -> container.bundle(name).uninstall();
        default -> container.goToLevel(1 + random.nextInt(3));
      }
    } catch (BundleException refused) {
      assertThat(refused.getType()).as("%s", refused).isEqualTo(BundleException.RESOLVE_ERROR);
    }
    assertThat(Duration.ofNanos(System.nanoTime() - began))
        .as("a wait for a successor")
        .isLessThan(Duration.ofSeconds(50));
    checkService();
  }

  /** Between an update of the library and its refresh, bundles may be wired to different copies. */
  private void checkService() throws Exception {
    boolean ready =
        NEEDED.stream().allMatch(container::isActive)
            && (container.isActive("coll.basic") || container.isActive("coll.self"));
    boolean whole =
        container
            .context()
            .getBundle(0)
            .adapt(FrameworkWiring.class)
            .getRemovalPendingBundles()
            .isEmpty();
    if (ready && whole) {
      container.await("the service", container::offersSessions);
    } else if (!ready && !container.isActive(APP)) {
      container.await("the end of the service", () -> !container.offersSessions());
    }
  }

  private void restore() throws Exception {
    done.add("restore");
    Collections.shuffle(all, random);
    container.goToLevel(3);
    for (String name : all) {
      container.install(name);
    }
    container.refresh();
    container.start(all).awaitTraffic("all have started");
    container.excuseUnresolved();
    // A component may have found no library or another copy of it, and calls have been cut off.
    assertThat(container.takeWarnings().lines())
        .allMatch(line -> line.matches(".*(cannot be loaded|still pending:).*|  a .*"));
    assertThat(container.shell("list"))
        .containsPattern("pml/monitoring .* selected as a wrapper")
        .doesNotContainPattern("/\\w+ +[\\d.]+ +(stopped|skipped|failed) ");
  }
}
