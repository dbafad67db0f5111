package org.jmca.base;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;
import org.jmca.base.fixture.bulb.Bulb;
import org.jmca.base.fixture.candle.Candle;
import org.jmca.base.fixture.lamp.Lamp;
import org.jmca.base.host.LiveSelection;
import org.jmca.base.host.McaHost;
import org.jmca.shaded.osgi.framework.Bundle;
import org.jmca.shaded.osgi.framework.FrameworkUtil;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** A host on a class path, with no listener of its own. */
@Timeout(120)
class HostTest {
  @RegisterExtension final Stderr stderr = new Stderr();
  @TempDir Path temp;
  private Path bulb;
  private McaHost host;
  private LiveSelection<Supplier<String>> lamp;

  @BeforeEach
  void open() throws Exception {
    bulb = Bundles.build(Bulb.class, temp.resolve("components/mca-lamp-bulb.jar"));
    Bundles.build(Candle.class, temp.resolve("components/mca-lamp-candle.jar"));
    host =
        McaHost.onClassPath(
            Map.of(
                "mca_base_system_packages",
                Bundles.API + ";version=1.2.0",
                "mca_base_component_path",
                bulb.getParent().toString()));
    lamp = host.select(Lamp.FRAMEWORK, "the room", Lamp::query);
  }

  @AfterEach
  void close() {
    host.close();
  }

  @Test
  void aSelectionFollowsEveryChange() throws Exception {
    host.set("lamp_bulb_colour", "red");
    assertThat(light()).isEqualTo("RED bulb");
    host.stop("lamp/bulb");
    assertThat(light()).isEqualTo("candle");
    host.update(Bundles.build(Bulb.class, temp.resolve("2.jar"), "2.0.0", header -> header));
    assertThat(light()).as("one that is stopped stays so").isEqualTo("candle");
    host.start("lamp/globe");
    assertThat(light()).isEqualTo("RED bulb");
    assertThat(host.list()).containsPattern("lamp/bulb +2.0.0 +open").contains("For the room");
  }

  @Test
  void theLastFourUpdatesCanBeRolledBackWhoeverMadeThem() throws Exception {
    for (int major = 2; major <= 6; major++) {
      Path jar =
          Bundles.build(Bulb.class, temp.resolve(major + ".jar"), major + ".0.0", header -> header);
      if (major == 4) {
        bundle().update(Files.newInputStream(jar));
      } else {
        host.update(jar);
      }
    }
    for (int major = 5; major >= 2; major--) {
      assertThat(host.rollback("lamp/bulb"))
          .isEqualTo("rolled lamp/bulb back to " + major + ".0.0");
      assertThat(light()).isEqualTo("WHITE bulb");
    }
    assertThatThrownBy(() -> host.rollback("lamp/bulb")).hasMessageContaining("no earlier version");
    host.uninstall("lamp/bulb");
    assertThat(light()).isEqualTo("candle");
    assertThatThrownBy(() -> host.update(bulb)).hasMessageContaining("use install");
  }

  @Test
  void aRefusedChangeLeavesAllAsItWas() throws Exception {
    host.stop("lamp/candle");
    host.set("lamp_bulb_blown", "true");
    String before = host.list();
    assertThatThrownBy(() -> host.update(bulb)).hasMessageContaining("Blown");
    assertThatThrownBy(() -> host.stop("lamp/bulb")).isInstanceOf(McaException.class);
    assertThatThrownBy(() -> host.set("lamp_bulb_priority", "-1")).isInstanceOf(McaException.class);
    assertThatThrownBy(() -> host.install(temp.resolve("gone.jar")))
        .hasMessageContaining("gone.jar");
    assertThatThrownBy(() -> host.stop("lump/bulb")).hasMessageContaining("no framework 'lump'");
    assertThat(host.list()).isEqualTo(before);
    assertThat(light()).isEqualTo("WHITE bulb");
  }

  @Test
  void aComponentThatTheContainerUpdatesIsUsedAgainAndTheOldOneCollected() throws Exception {
    WeakReference<ClassLoader> old =
        new WeakReference<>(lamp.call(module -> module.getClass().getClassLoader()));
    bundle().update(Files.newInputStream(bulb));
    assertThat(light()).isEqualTo("WHITE bulb");
    while (!old.refersTo(null)) {
      System.gc();
      Thread.sleep(20);
    }
    assertThat(stderr.lines()).isEmpty();
  }

  @Test
  void aCallWaitsWhileTheContainerHasTakenTheLastComponent() throws Exception {
    host.stop("lamp/candle");
    Bundle last = bundle();
    last.stop();
    FutureTask<String> call = new FutureTask<>(this::light);
    Thread caller = Thread.ofPlatform().start(call);
    while (caller.getState() != Thread.State.TIMED_WAITING) {
      assertThat(call).isNotDone();
      Thread.sleep(1);
    }
    last.start();
    assertThat(call.get()).isEqualTo("WHITE bulb");
  }

  @Test
  void aModuleOutlastsASwapUntilItsCallReturns() {
    Instance<?> old = host.mca().frameworks().getFirst().instance("bulb");
    String drained =
        lamp.call(
            module -> {
              host.stop("lamp/bulb");
              return old.state() + " " + module.get() + ", then " + light();
            });
    assertThat(drained).isEqualTo("DRAINING WHITE bulb, then candle");
    assertThat(old.state()).isEqualTo(ComponentState.CLOSED);
    host.close();
    assertThatThrownBy(this::light).hasMessageContaining("has closed");
  }

  @Test
  void aSelectionWithNoSuccessorHoldsUpNoOther() throws Exception {
    LiveSelection<Supplier<String>> picky =
        host.select(
            Lamp.FRAMEWORK,
            "the desk",
            (lamp, base) ->
                base.owner().equals("lamp/bulb") ? lamp.query(base) : Offer.decline("too dim"));
    Bundle stopped = bundle();
    stopped.stop();
    assertThat(light()).isEqualTo("candle");
    assertThat(picky.decisions()).isEmpty();
    host.set("lamp_candle_priority", "5");
    stopped.start();
    assertThat(List.of(light(), picky.call(Supplier::get))).containsOnly("WHITE bulb");
  }

  @Test
  void aSelectionThatClosesDuringAChangeKeepsNoModule() {
    host.select(
        Lamp.FRAMEWORK,
        "the hall",
        (other, base) -> {
          if (host.list().contains("the hall")) {
            lamp.close();
          }
          return other.query(base);
        });
    host.stop("lamp/bulb");
    assertThat(host.mca().frameworks().getFirst().instance("candle").modules()).isOne();
  }

  @Test
  void aBundleThatTheContainerStartsAndThatFailsIsAWarning() throws Exception {
    Bundle bundle = bundle();
    host.set("lamp_bulb_blown", "true");
    bundle.update(Files.newInputStream(bulb));
    assertThat(light()).isEqualTo("candle");
    assertThat(stderr.lines()).singleElement().asString().contains("which is not used", "Blown");
  }

  @Test
  void aComponentThatAnswersNullIsLeftOut() {
    for (Offer<String> broken : Arrays.<Offer<String>>asList(null, Offer.of(null))) {
      LiveSelection<String> live =
          host.select(
              Lamp.FRAMEWORK,
              "the attic",
              (_, base) -> base.owner().equals("lamp/bulb") ? broken : Offer.of(base.owner()));
      assertThat(live.call(String::strip)).isEqualTo("lamp/candle");
      assertThat(live.decisions()).anyMatch(decision -> decision.reason().contains("null"));
    }
  }

  private String light() {
    return lamp.call(Supplier::get);
  }

  private Bundle bundle() {
    return lamp.call(module -> FrameworkUtil.getBundle(module.getClass()));
  }
}
