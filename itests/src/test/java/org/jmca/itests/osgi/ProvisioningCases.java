package org.jmca.itests.osgi;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.regex.Pattern;
import org.jmca.itests.osgi.app.Worker;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleEvent;
import org.osgi.framework.Constants;
import org.osgi.framework.SynchronousBundleListener;

/** {@code jmca ctl} beside whoever installed the bundles. */
final class ProvisioningCases {
  private static final String OB1 = "pml.ob1";

  private ProvisioningCases() {}

  static void fileInstallStillManagesWhatCtlHasUpdated(TestContainer container) throws Exception {
    Path deploy = Files.createDirectory(container.folder.resolve("deploy"));
    Path deployed = Files.copy(container.jarOf(OB1), deploy.resolve("mca-pml-ob1.jar"));
    container
        .set("felix.fileinstall.dir", deploy)
        .set("felix.fileinstall.poll", 50)
        .set("felix.fileinstall.noInitialDelay", true)
        .set("felix.fileinstall.log.level", 1)
        .set("felix.fileinstall.tmpdir", container.folder.resolve("tmp"));
    container
        .launchWithout(OB1)
        .start("org.apache.felix.fileinstall")
        .startWorker()
        .awaitTraffic("the start");
    Bundle home = container.bundle(OB1);

    assertThat(container.ctl("update", container.version(OB1, "2.0.0")))
        .isEqualTo("updated pml/ob1 to 2.0.0");
    assertThat(container.bundles(OB1)).containsExactly(home);
    assertRuns(container, OB1, "2.0.0");

    Files.move(container.version(OB1, "1.5.0"), deployed, StandardCopyOption.ATOMIC_MOVE);
    container.await("the dropped jar", () -> runs(container, OB1, "1.5.0"));
    assertThat(container.ctl("rollback", "pml/ob1")).isEqualTo("rolled pml/ob1 back to 2.0.0");
    assertRuns(container, OB1, "2.0.0");

    Files.delete(deployed);
    container.await("the removal", () -> container.bundles(OB1).isEmpty());
    container.start(OB1).awaitTraffic("its return");
    assertThat(container.count(Worker.FAILURES)).isZero();
  }

  /**
   * FileInstall starts whatever it finds stopped, and Equinox lets it in the midst of an update.
   */
  static void anInstallerMayStartTheHomeInTheMidstOfItsUpdate(TestContainer container)
      throws Exception {
    container.launchWithout().startWorker().awaitTraffic("the start");
    Bundle home = container.bundle(OB1);
    SynchronousBundleListener installer =
        event -> {
          if (event.getType() == BundleEvent.UPDATED && event.getBundle().equals(home)) {
            FutureTask<?> start =
                new FutureTask<>(
                    () -> {
                      home.start();
                      return null;
                    });
            new Thread(start).start();
            try {
              start.get(1, TimeUnit.SECONDS);
            } catch (TimeoutException _) {
              // Felix makes it wait.
            } catch (InterruptedException | ExecutionException e) {
              throw new AssertionError(e);
            }
          }
        };
    container.context().addBundleListener(installer);
    container.ctl("update", container.version(OB1, "2.0.0"));
    assertRuns(container, OB1, "2.0.0");
  }

  static void whatRanLastRunsAfterARestart(TestContainer container) throws Exception {
    container.launchWithout("coll.tuned").startWorker().awaitTraffic("the start");
    container.ctl("update", container.version(OB1, "2.0.0"));
    assertThat(container.ctl("rollback", "pml/ob1")).isEqualTo("rolled pml/ob1 back to 0.1.0");
    assertThat(container.ctl("update", container.jarOf("coll.basic")))
        .isEqualTo("updated coll/basic to 0.1.0");
    assertThat(container.ctl("install", container.version("coll.tuned", "3.0.0")))
        .isEqualTo("installed coll/tuned 3.0.0");
    assertThat(container.ctl("uninstall", "btl/sm")).isEqualTo("uninstalled btl/sm");
    container.ctl("stop", "coll/han");
    assertThat(container.ctl("update", container.version("coll.han", "4.0.0")))
        .endsWith("not open until it is started");
    assertThat(container.shell("list"))
        .containsPattern("coll/han +4.0.0 +stopped")
        .doesNotContainPattern("btl/sm +0");

    container.stop();
    container.launch();
    assertRuns(container, OB1, "0.1.0");
    assertRuns(container, "coll.basic", "0.1.0");
    assertRuns(container, "coll.tuned", "3.0.0");
    assertRuns(container, "coll.han", "4.0.0");
    assertThat(container.bundles("btl.sm")).isEmpty();
  }

  static void anUpdateThatHasToWaitForAWindowFollowsItsHomeAndIsNotLost(TestContainer container)
      throws Exception {
    container.launchWithout().startWorker().awaitTraffic("the start");
    container.call("Calls", "leaveWindowOpen");
    assertThat(container.ctl("update", container.version("osc.sm", "2.0.0")))
        .isEqualTo("updated osc/sm to 2.0.0");
    assertThat(container.shell("list"))
        .containsPattern("osc/sm +0.1.0 +draining")
        .containsPattern("osc/sm +2.0.0 +open");
    Path crashed = container.folder.resolve("crashed");
    new ProcessBuilder("cp", "-R", container.folder.resolve("cache").toString(), crashed.toString())
        .start()
        .waitFor();

    container.bundle("osc.sm").stop();
    assertThat(container.shell("list")).doesNotContainPattern("osc/sm +\\S+ +open");
    container.bundle("osc.sm").start();
    container.await("the move", () -> runs(container, "osc.sm", "2.0.0"));

    // Equinox writes its list of bundles only now and then, so a crash loses the copy with that.
    if (!container.context().getBundle(0).getSymbolicName().startsWith("org.eclipse")) {
      container.stop();
      container.set(Constants.FRAMEWORK_STORAGE, crashed).launch();
      assertRuns(container, "osc.sm", "2.0.0");
    }
  }

  static void aLateMoveDoesNotUndoAStop(TestContainer container) throws Exception {
    container.launchWithout().startWorker().awaitTraffic("the start");
    AutoCloseable onOldCode = (AutoCloseable) container.call("Calls", "leaveWindowOpen");
    container.ctl("update", container.version("osc.sm", "2.0.0"));
    container.call("Calls", "leaveWindowOpen");
    assertThat(container.ctl("stop", "osc/sm")).doesNotStartWith("failed");
    Bundle home = container.bundle("osc.sm");
    onOldCode.close();
    container.await(
        "the move", () -> home.getVersion().getMajor() == 2 && home.getState() == Bundle.ACTIVE);
    assertThat(container.shell("list")).doesNotContainPattern("osc/sm +\\S+ +open");
  }

  private static void assertRuns(TestContainer container, String name, String version)
      throws Exception {
    container.awaitTraffic("the change of " + name);
    assertThat(runs(container, name, version))
        .as("%s with %s", container.shell("list"), container.bundles(name))
        .isTrue();
  }

  private static boolean runs(TestContainer container, String name, String version)
      throws Exception {
    List<Bundle> bundles = container.bundles(name);
    return bundles.size() == 1
        && bundles.getFirst().getVersion().toString().startsWith(version)
        && Pattern.compile(
                name.replace('.', '/')
                    + " +"
                    + version
                    + " +open .*from "
                    + Pattern.quote(bundles.getFirst().getLocation()))
            .matcher(container.shell("list"))
            .find();
  }
}
