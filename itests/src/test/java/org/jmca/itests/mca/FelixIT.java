package org.jmca.itests.mca;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;
import static org.ops4j.pax.exam.CoreOptions.bundle;
import static org.ops4j.pax.exam.CoreOptions.frameworkProperty;
import static org.ops4j.pax.exam.CoreOptions.junitBundles;
import static org.ops4j.pax.exam.CoreOptions.systemPackages;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.inject.Inject;
import org.jmca.base.ComponentState;
import org.jmca.base.Components;
import org.jmca.base.Instance;
import org.jmca.base.Mca;
import org.jmca.base.Offer;
import org.jmca.base.container.Container;
import org.jmca.base.container.ForeignContainer;
import org.jmca.base.container.ParamSources;
import org.jmca.itests.harness.Distribution;
import org.jmca.spi.btl.BtlComponent;
import org.jmca.spi.coll.CollComponent;
import org.jmca.spi.pml.PmlComponent;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.ops4j.pax.exam.Configuration;
import org.ops4j.pax.exam.Option;
import org.ops4j.pax.exam.junit.PaxExam;
import org.ops4j.pax.exam.spi.reactors.ExamReactorStrategy;
import org.ops4j.pax.exam.spi.reactors.PerClass;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;

/** The distribution's jars as ordinary bundles of a Felix that is not ours. */
@RunWith(PaxExam.class)
@ExamReactorStrategy(PerClass.class)
public class FelixIT {
  @Inject BundleContext context;

  @Configuration
  public Option[] configuration() throws IOException {
    Path future = Distribution.TEST_CLASSES.resolveSibling("mca-coll-future.jar");
    Files.deleteIfExists(future);
    EditedJars.copy(Distribution.component("coll/self"), future, EditedJars::fromTheFuture);
    List<Option> options = new ArrayList<>();
    for (String jar : List.of("mca-base", "jmca-spi", "jmca-support")) {
      options.add(bundle("reference:file:" + Distribution.HOME.resolve("lib/" + jar + ".jar")));
    }
    for (String name : List.of("btl-self", "btl-sm", "pml-ob1", "coll-basic", "coll-self")) {
      options.add(bundle("reference:file:" + Distribution.component(name)));
    }
    options.add(frameworkProperty("future.jar").value(future.toString()));
    options.add(frameworkProperty("jmca.coll_basic_priority").value("90"));
    options.add(systemPackages("org.slf4j;version=2.0.20", "org.slf4j;version=1.7.36"));
    options.add(junitBundles());
    return options.toArray(Option[]::new);
  }

  private static List<String> names(Components<?> framework) {
    return framework.instances().stream()
        .filter(instance -> instance.state() == ComponentState.OPEN)
        .map(instance -> instance.identity().name())
        .toList();
  }

  @Test
  public void startedBundlesAreDiscovered() throws Exception {
    try (Container container = ForeignContainer.of(context)) {
      Components<BtlComponent> btls =
          container.newMca(ParamSources.none()).open(BtlComponent.FRAMEWORK);
      assertEquals(List.of("self", "sm"), names(btls));
      Bundle sm = context.getBundle(btls.instance("vader").candidate().origin());
      sm.stop();
      assertEquals(List.of("self"), names(btls));
      assertEquals(
          List.of("self"),
          names(container.newMca(ParamSources.none()).open(BtlComponent.FRAMEWORK)));
      sm.start();
      assertEquals(
          List.of("self", "sm"),
          names(container.newMca(ParamSources.none()).open(BtlComponent.FRAMEWORK)));
    }
  }

  @Test
  public void aBundleForAnotherApiDoesNotResolveAndBothVersionsAreNamed() throws Exception {
    Bundle future = context.installBundle("reference:file:" + context.getProperty("future.jar"));
    try (Container container = ForeignContainer.of(context)) {
      Components<CollComponent> colls =
          container.newMca(ParamSources.none()).open(CollComponent.FRAMEWORK);
      assertEquals(List.of("basic", "self"), names(colls));
      Instance<?> refused = colls.instances().get(1);
      assertTrue(
          refused.reason(),
          refused
              .reason()
              .endsWith("built for org.jmca.spi.coll 7.0.0, and this container has 1.1.0"));
      assertEquals(Bundle.INSTALLED, future.getState());
    } finally {
      future.uninstall();
    }
  }

  private String winner(ParamSources sources) {
    try (Container container = ForeignContainer.of(context)) {
      return container
          .newMca(sources)
          .open(CollComponent.FRAMEWORK)
          .<String>selectOne("a test", (component, base) -> Offer.of(base.owner()))
          .module();
    }
  }

  @Test
  public void thePriorityDecidesAndAFrameworkPropertySetsIt() {
    assertEquals("coll/basic", winner(ParamSources.none()));
    assertEquals("coll/self", winner(ParamSources.none().with("coll_basic_priority", "10")));
  }

  @Test
  public void aFrameworkClosesBeforeTheOneItDependsOn() {
    List<String> closed = new ArrayList<>();
    try (Container container = ForeignContainer.of(context)) {
      Mca rank = container.newMca(ParamSources.none());
      rank.open(PmlComponent.FRAMEWORK);
      for (Components<?> framework : rank.frameworks().reversed()) {
        framework.context().scope().onClose(() -> closed.add(framework.framework().name()));
        framework.selectAll(
            "a test",
            (component, base) -> {
              base.scope().onClose(() -> closed.add(base.owner()));
              return Offer.of(component);
            });
      }
    }
    assertEquals(List.of("pml/ob1", "pml", "btl/self", "btl/sm", "btl"), closed);
  }
}
