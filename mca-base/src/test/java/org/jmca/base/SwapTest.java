package org.jmca.base;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jmca.base.container.Container;
import org.jmca.base.container.ParamSources;
import org.jmca.base.fixture.bulb.Bulb;
import org.jmca.base.fixture.candle.Candle;
import org.jmca.base.fixture.lamp.Lamp;
import org.jmca.shaded.osgi.framework.Bundle;
import org.jmca.shaded.osgi.framework.BundleContext;
import org.jmca.shaded.osgi.framework.FrameworkUtil;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What a live swap is built from. */
@Timeout(120)
class SwapTest {
  @TempDir Path temp;
  private Path jar;
  private ParamSources sources;
  private Container container;
  private Mca rank;
  private Components<Lamp> lamps;

  @BeforeEach
  void open() throws Exception {
    jar = Bundles.build(Bulb.class, temp.resolve("components/mca-lamp-bulb.jar"));
    Bundles.build(Candle.class, temp.resolve("components/mca-lamp-candle.jar"));
    sources = Bundles.sources().with("mca_base_component_path", jar.getParent().toString());
    container = Container.embedded(sources, temp);
    rank = container.newMca(sources);
    lamps = rank.open(Lamp.FRAMEWORK);
  }

  @AfterEach
  void close() {
    container.close();
  }

  private Selection<Supplier<String>> select() {
    return lamps.selectOne("the room", Lamp::query);
  }

  private static Bundle bundleOf(Instance<Lamp> instance) {
    return FrameworkUtil.getBundle(instance.component().getClass());
  }

  private static WeakReference<ClassLoader> loaderOf(Instance<Lamp> instance) {
    return new WeakReference<>(instance.component().getClass().getClassLoader());
  }

  private static void awaitCollection(WeakReference<?> reference) throws InterruptedException {
    while (!reference.refersTo(null)) {
      System.gc();
      Thread.sleep(20);
    }
  }

  @Test
  void theOldVersionDrainsBesideAnEqualNewOneAndIsThenCollected() throws Exception {
    Instance<Lamp> old = lamps.instance("bulb");
    WeakReference<ClassLoader> oldLoader = loaderOf(old);
    Selection<Supplier<String>> before = select();
    rank.prepareWrite("lamp_bulb_colour", "red").run();

    Path update = Files.copy(jar, temp.resolve("mca-lamp-bulb.jar"));
    Candidate copy = container.install(update);
    Files.delete(update);
    Instance<Lamp> fresh = lamps.prepare(copy);
    assertThat(container.candidates()).doesNotContain(copy);
    assertThat(select().modules().getFirst().instance()).isSameAs(old);
    lamps.selections().getLast().close();
    Selection<Supplier<String>> after = lamps.selectOne("the room", List.of(fresh), Lamp::query);
    lamps.commit(fresh);
    CompletableFuture<Void> uninstalled = container.uninstall(old.candidate());

    assertThat(after.module().get()).isEqualTo("RED bulb");
    assertThat(before.module().get()).isEqualTo("RED bulb");
    assertThat(old.state()).isEqualTo(ComponentState.DRAINING);
    CompletableFuture<ComponentState> stateThen = uninstalled.thenApply(_ -> old.state());
    assertThat(uninstalled).isNotDone();
    before.close();
    assertThat(stateThen.get()).isEqualTo(ComponentState.CLOSED);
    awaitCollection(oldLoader);

    assertThat(before.explain()).contains("lamp/bulb");
    assertThat(lamps.instances()).hasSize(2).doesNotContain(old);
    assertThat(rank.counters()).extracting(CounterInfo::value).containsExactly(60L, 3L);
    assertThat(container.newMca(sources).open(Lamp.FRAMEWORK).instance("bulb").candidate())
        .isSameAs(copy);
  }

  @Test
  void aSuccessorThatFailsInOpenChangesNothingAndIsCollected() throws Exception {
    Candidate copy = container.install(jar);
    Instance<Lamp> aborted = lamps.prepare(copy);
    WeakReference<ClassLoader> loader = loaderOf(aborted);
    aborted.retire("another rank failed");
    rank.prepareWrite("lamp_bulb_blown", "true").run();

    assertThatThrownBy(() -> lamps.prepare(copy))
        .hasMessageContainingAll("lamp/bulb failed in open", "Blown");
    container.uninstall(copy).get();
    awaitCollection(loader);
    assertThat(lamps.instances())
        .extracting(Instance::state)
        .containsExactly(ComponentState.OPEN, ComponentState.OPEN);
    assertThat(select().module().get()).isEqualTo("WHITE bulb");
  }

  @Test
  void aBadJarIsRefusedAndNothingStaysInstalled() throws Exception {
    BundleContext context = bundleOf(lamps.instance("bulb")).getBundleContext();
    int bundles = context.getBundles().length;
    Path cut = Files.writeString(temp.resolve("cut.jar"), "PK");
    Path future =
        Bundles.build(
            Bulb.class, temp.resolve("future.jar"), "2.0.0", h -> h.replace("[1.1,2)", "[2,3)"));

    assertThatThrownBy(() -> container.install(cut))
        .hasMessageContaining("cut.jar is not a readable bundle");
    assertThatThrownBy(() -> container.install(temp.resolve("gone.jar")))
        .hasMessageContaining("NoSuchFile");
    assertThatThrownBy(() -> container.install(Bundles.home(Test.class).toPath()))
        .hasMessageContaining("declares 0 components");
    assertThatThrownBy(() -> container.install(future))
        .hasMessageContainingAll("2.0.0", "has 1.2.0");
    assertThat(context.getBundles()).hasSize(bundles);
  }

  @Test
  void aComponentThatIsUpdatedBeforeItsFrameworkOpensIsUsed() throws Exception {
    Bundle bundle = bundleOf(lamps.instance("bulb"));
    Mca other = container.newMca(sources);
    other.register(Lamp.FRAMEWORK);
    bundle.update(Files.newInputStream(jar));
    assertThat(other.open(Lamp.FRAMEWORK).selectOne("the room", Lamp::query).module().get())
        .isEqualTo("WHITE bulb");
  }

  @Test
  void aStoppedComponentStartsAgain() {
    lamps.instance("globe").retire("stopped by hand");
    assertThat(select().module().get()).isEqualTo("candle");
    assertThatThrownBy(() -> lamps.instance("bulb"))
        .hasMessage("lamp/bulb is not open: stopped by hand");

    lamps.commit(lamps.prepare("globe"));
    assertThat(select().module().get()).isEqualTo("WHITE bulb");
    assertThat(lamps.instances()).hasSize(2);
  }

  @Test
  void theContainersOwnCommandsReachTheListener() throws Exception {
    List<String> heard = new ArrayList<>();
    rank.listen(
        new Scope("the test"),
        new ContainerListener() {
          @Override
          public void stopping(Instance<?> instance) {
            heard.add(instance.state() + " " + instance.component().getClass().getSimpleName());
          }

          @Override
          public void started(Components<?> framework, Candidate candidate) {
            heard.add("started " + candidate.identity().version());
            lamps.commit(lamps.prepare(candidate));
          }

          @Override
          public void shuttingDown() {
            heard.add("shutting down with " + select().module().get());
          }
        });
    Bundle bundle = bundleOf(lamps.instance("bulb"));
    Bundle felix = bundle.getBundleContext().getBundle(0);
    Selection<Supplier<String>> held = select();

    bundle.stop();
    assertThatThrownBy(held::module).hasMessageContaining("the container stopped its bundle");
    assertThatThrownBy(() -> lamps.prepare("bulb")).hasMessageContaining("is not started");
    bundle.start();
    WeakReference<ClassLoader> first = loaderOf(lamps.instance("bulb"));
    bundle.update(
        Files.newInputStream(Bundles.build(Bulb.class, temp.resolve("2.jar"), "2.0.0", h -> h)));
    awaitCollection(first);
    assertThat(select().module().get()).isEqualTo("WHITE bulb");
    bundle.uninstall();
    felix.stop();
    ((org.jmca.shaded.osgi.framework.launch.Framework) felix).waitForStop(0);

    assertThat(heard)
        .containsExactly(
            "OPEN Bulb",
            "started 1.0.0",
            "OPEN Bulb",
            "started 2.0.0",
            "OPEN Bulb",
            "shutting down with candle");
    assertThat(rank.frameworks()).isEmpty();
  }
}
