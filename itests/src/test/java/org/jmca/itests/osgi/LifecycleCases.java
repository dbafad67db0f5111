package org.jmca.itests.osgi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jmca.itests.osgi.TestContainer.APP;

import java.io.OutputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jmca.itests.osgi.app.Worker;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleEvent;
import org.osgi.framework.SynchronousBundleListener;
import org.osgi.framework.startlevel.BundleStartLevel;
import org.osgi.framework.wiring.FrameworkWiring;

/** Starting, stopping and refreshing, in orders that containers choose. */
final class LifecycleCases {
  private LifecycleCases() {}

  static void anApplicationThatStartsBeforeTheComponentsGetsItsServiceWhenTheyHave(
      TestContainer container) throws Exception {
    container.launch().start(TestContainer.LIBRARY).startWorker();
    for (String name :
        List.of(
            "pml.monitoring",
            "coll.tuned",
            "ptl.singleton",
            "btl.sm",
            "btl.self",
            "coll.basic",
            "pml.ob1")) {
      assertThat(container.offersSessions()).as("before %s", name).isFalse();
      container.start(name);
    }
    container.awaitTraffic("the last component");

    container.bundle("pml.ob1").stop();
    assertThat(container.offersSessions()).as("while a session waits").isTrue();
    container.start("pml.ob1").awaitTraffic("the swap");
    assertThat(container.count(Worker.ACTIVATIONS)).isOne();

    container.bundle("pml.ob1").stop();
    container.bundle(APP).stop();
    assertThat(container.offersSessions()).as("once none waits").isFalse();
    assertThat(container.shell("status"))
        .contains("No session can be opened", "org.jmca.pml.ob1 is not started");
  }

  static void theOrderOfAWrapperAndWhatItWrapsDoesNotMatter(TestContainer container)
      throws Exception {
    container.set("jmca.pml_monitoring_enable", 1).launchWithout();

    container.install(APP).adapt(BundleStartLevel.class).setStartLevel(1);
    container.startWorker().awaitTraffic("the start");
    container.goToLevel(1);
    container.goToLevel(3);
    container.awaitTraffic("going up");
    assertThat(container.shell("list")).containsPattern("pml/monitoring .* selected as a wrapper");
    assertThat(container.shell("status")).contains("RANK", "DOING");
    assertThat(container.count(Worker.FAILURES)).isZero();
    container.goToLevel(1);
  }

  static void theHighestActiveVersionIsUsedWhicheverStartedLast(TestContainer container)
      throws Exception {
    container.launchWithout("pml.ob1");
    container
        .context()
        .installBundle(container.version("pml.ob1", "2.0.0").toUri().toString())
        .start();
    container.startWorker().awaitTraffic("the start");
    container.context().installBundle(container.jarOf("pml.ob1").toUri().toString()).start();
    assertThat(container.shell("list")).containsPattern("pml/ob1 2.0.0 .* selected");
  }

  static void onlyAnActiveBundleIsUsed(TestContainer container) throws Exception {
    container.launchWithout("coll.self", "pml.ob1");
    for (String name : List.of("coll.self", "pml.ob1")) {
      container
          .install(name)
          .adapt(BundleStartLevel.class)
          .setStartLevel(name.startsWith("pml") ? 4 : 50);
      container.start(name);
    }
    container.context().getBundle(0).adapt(FrameworkWiring.class).resolveBundles(null);
    assertThat(container.offersSessions()).isFalse();
    container.goToLevel(4);
    container.startWorker().awaitTraffic("the start");
    assertThat(container.shell("list"))
        .containsPattern("coll/self +\\S+ +skipped .* is not started");
  }

  static void anApplicationEarlyInTheLaunchFindsEveryComponent(TestContainer container)
      throws Exception {
    container.init().start(TestContainer.LIBRARY);
    container.install(APP).adapt(BundleStartLevel.class).setStartLevel(2);
    container.start(APP).start(TestContainer.components());
    CompletableFuture<Object> seen = new CompletableFuture<>();
    container
        .context()
        .addBundleListener(
            (SynchronousBundleListener)
                event -> {
                  if (event.getType() == BundleEvent.STARTED
                      && event.getBundle() == container.bundle(APP)) {
                    try {
                      container.call("Calls", "init");
                      seen.complete(container.shell("list"));
                    } catch (Exception e) {
                      seen.complete(e);
                    }
                  }
                });
    container.launch();
    assertThat(seen.get().toString())
        .containsPattern("ptl/tcp +\\S+ +open")
        .doesNotContainPattern("skipped(?!.*used only if the btl list)");
  }

  static void usersCanStillCommunicateWhenARefreshReachesThem(TestContainer container)
      throws Exception {
    container.launchWithout().startWorker().awaitTraffic("the start");
    int refreshes = 0;
    for (String name : List.of("spi", "spi", "base", "support")) {
      container.refresh(name);
      container.awaitTraffic("the refresh of " + name);
      refreshes++;
    }
    // The worst orders, which a container picks only now and then.
    for (String user : List.of(APP, "api", "runtime")) {
      List<String> components = TestContainer.components();
      for (String name : components) {
        container.bundle(name).stop(Bundle.STOP_TRANSIENT);
      }
      container.bundle(user).stop();
      container.start(user).start(components).awaitTraffic("the return of " + user);
      refreshes++;
    }
    assertThat(container.count(Worker.FAILURES)).isZero();
    assertThat(container.count(Worker.FAREWELLS))
        .isEqualTo(container.count(Worker.ACTIVATIONS) - 1)
        .isGreaterThanOrEqualTo(refreshes);
  }

  static void aUserThatNothingCanServeAnyMoreIsWokenBeforeItStops(TestContainer container)
      throws Exception {
    container.launchWithout().startWorker().awaitTraffic("the start");
    container.bundle("pml.ob1").uninstall();
    container.bundle("ptl.singleton").uninstall();
    container.bundle(APP).stop();
    assertThat(container.count(Worker.FAILURES)).isPositive();
    container.start("pml.ob1", "ptl.singleton", APP).awaitTraffic("their return");
  }

  static void stoppingABundleEndsItsBlockedCalls(TestContainer container) throws Exception {
    container.launchWithout().start(APP).call("Calls", "init"); // so that the rank goes on
    List<?> calls = (List<?>) container.call("Calls", "block");
    container.bundle(APP).stop();
    for (Object call : calls) {
      ((Future<?>) call).get(30, TimeUnit.SECONDS);
    }
    container.start(APP).call("Calls", "echo", container.call("Calls", "open"));
    container.call("Calls", "finish");
  }

  static void aNewRankServesNewSessionsAfterAFailure(TestContainer container) throws Exception {
    container.launchWithout().start(APP);
    PrintStream original = System.err;
    System.setErr(new PrintStream(OutputStream.nullOutputStream()));
    try (AutoCloseable failed = (AutoCloseable) container.call("Calls", "open")) {
      container.call("Calls", "abort", failed);
      assertThat(container.call("Calls", "addUp")).isEqualTo(1);
    } finally {
      System.setErr(original);
    }
  }
}
