package org.jmca.itests.mca;

import static org.junit.Assert.assertEquals;
import static org.ops4j.pax.exam.CoreOptions.bundle;
import static org.ops4j.pax.exam.CoreOptions.junitBundles;
import static org.ops4j.pax.exam.CoreOptions.systemPackages;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.inject.Inject;
import org.jmca.base.host.McaHost;
import org.jmca.itests.harness.Distribution;
import org.jmca.itests.harness.TestBundles;
import org.jmca.itests.mca.lamp.Lamp;
import org.jmca.itests.mca.rivals.Rivals;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.ops4j.pax.exam.Configuration;
import org.ops4j.pax.exam.Option;
import org.ops4j.pax.exam.junit.PaxExam;
import org.ops4j.pax.exam.spi.reactors.ExamReactorStrategy;
import org.ops4j.pax.exam.spi.reactors.PerClass;
import org.osgi.framework.BundleContext;

/** Discovery, priority, swaps and the order of closing, in a Felix that is not ours. */
@RunWith(PaxExam.class)
@ExamReactorStrategy(PerClass.class)
public class EveryFrameworkIT {
  @Inject BundleContext context;

  @Configuration
  public Option[] configuration() throws IOException {
    List<Path> jars = new ArrayList<>();
    for (String jar : List.of("mca-base", "jmca-spi", "jmca-support")) {
      jars.add(Distribution.HOME.resolve("lib/" + jar + ".jar"));
    }
    try (Stream<Path> shipped = Files.list(Distribution.HOME.resolve("components"))) {
      shipped.forEach(jars::add);
    }
    for (Class<?> rival : Rivals.class.getClasses()) {
      if (!Lamp.class.isAssignableFrom(rival)) {
        jars.add(
            TestBundles.component(
                Distribution.TEST_CLASSES.resolveSibling("rivals"), rival, "1.0.0"));
      }
    }
    List<Option> options = new ArrayList<>();
    jars.forEach(jar -> options.add(bundle("reference:file:" + jar)));
    options.add(systemPackages("org.slf4j;version=2.0.20", "org.slf4j;version=1.7.36"));
    options.add(junitBundles());
    return options.toArray(Option[]::new);
  }

  @Test
  public void theseAreAll() {
    try (McaHost host = HostedFramework.openHost(context)) {
      assertEquals("[btl, coll, hook, io, osc, plm, pml, ptl]", host.frameworks().toString());
    }
  }

  @Test
  public void btl() throws Exception {
    new HostedFramework(context, "btl").check("btl");
  }

  @Test
  public void pml() throws Exception {
    new HostedFramework(context, "pml").check("pml", "btl");
  }

  @Test
  public void coll() throws Exception {
    new HostedFramework(context, "coll").check("coll");
  }

  @Test
  public void ptl() throws Exception {
    new HostedFramework(context, "ptl").check("ptl");
  }

  @Test
  public void osc() throws Exception {
    new HostedFramework(context, "osc").check("osc");
  }

  @Test
  public void io() throws Exception {
    new HostedFramework(context, "io").check("io");
  }

  @Test
  public void hook() throws Exception {
    new HostedFramework(context, "hook").check("hook");
  }

  @Test
  public void plm() throws Exception {
    new HostedFramework(context, "plm").check("plm");
  }
}
