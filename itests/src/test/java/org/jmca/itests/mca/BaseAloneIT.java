package org.jmca.itests.mca;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;
import static org.ops4j.pax.exam.CoreOptions.bundle;
import static org.ops4j.pax.exam.CoreOptions.junitBundles;
import static org.ops4j.pax.exam.CoreOptions.systemPackages;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.inject.Inject;
import org.jmca.base.McaException;
import org.jmca.base.Offer;
import org.jmca.base.host.LiveSelection;
import org.jmca.base.host.McaHost;
import org.jmca.base.host.McaService;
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

/** The bundle mca-base in a container that has nothing of MPI. */
@RunWith(PaxExam.class)
@ExamReactorStrategy(PerClass.class)
public class BaseAloneIT {
  @Inject BundleContext context;

  @Configuration
  public Option[] configuration() throws IOException {
    Path folder = Distribution.TEST_CLASSES.resolveSibling("lamps");
    List<Option> options = new ArrayList<>();
    for (Path jar :
        List.of(
            Distribution.HOME.resolve("lib/mca-base.jar"),
            TestBundles.framework(folder, Lamp.class),
            TestBundles.component(folder, Rivals.Torch.class, "1.0.0"),
            TestBundles.component(folder, Rivals.Candle.class, "1.0.0"))) {
      options.add(bundle("reference:file:" + jar));
    }
    options.add(systemPackages("org.slf4j;version=2.0.20", "org.slf4j;version=1.7.36"));
    options.add(junitBundles());
    return options.toArray(Option[]::new);
  }

  @Test
  public void itHostsAFrameworkThatItHasNeverSeen() throws Exception {
    new HostedFramework(context, "lamp").check("lamp");
  }

  @Test
  public void theShellListsThatFramework() throws Exception {
    Object commands =
        context.getService(context.getAllServiceReferences(null, "(osgi.command.scope=mca)")[0]);
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    PrintStream original = System.out;
    System.setOut(new PrintStream(printed, true, UTF_8));
    try {
      commands.getClass().getMethod("list").invoke(commands);
    } finally {
      System.setOut(original);
    }
    String list = printed.toString(UTF_8);
    assertTrue(list, list.contains("lamp/candle") && list.contains("lamp/rival"));
  }

  @Test
  public void aComponentCanBeStoppedBeforeAnythingIsSelected() {
    try (McaHost host = HostedFramework.openHost(context)) {
      assertEquals("stopped lamp/rival", host.stop("lamp/rival"));
    }
  }

  @Test
  public void aHostClosesWhenItsBundleReleasesTheService() {
    McaHost host = HostedFramework.openHost(context);
    LiveSelection<String> live =
        host.select(host.frameworks().getFirst(), "a test", (_, base) -> Offer.of(base.owner()));
    while (context.ungetService(context.getServiceReference(McaService.class))) {
      Thread.onSpinWait();
    }
    assertThrows(McaException.class, () -> live.call(String::length));
  }
}
