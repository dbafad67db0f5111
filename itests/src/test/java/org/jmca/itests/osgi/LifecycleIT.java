package org.jmca.itests.osgi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;
import static org.ops4j.pax.exam.CoreOptions.bundle;
import static org.ops4j.pax.exam.CoreOptions.frameworkProperty;
import static org.ops4j.pax.exam.CoreOptions.junitBundles;
import static org.ops4j.pax.exam.CoreOptions.systemPackages;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.ref.WeakReference;
import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import javax.inject.Inject;
import mpi.Session;
import mpi.SessionService;
import org.jmca.itests.osgi.app.Operator;
import org.jmca.itests.osgi.app.Traffic;
import org.junit.After;
import org.junit.Before;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.ops4j.pax.exam.Configuration;
import org.ops4j.pax.exam.Option;
import org.ops4j.pax.exam.junit.PaxExam;
import org.ops4j.pax.exam.spi.reactors.ExamReactorStrategy;
import org.ops4j.pax.exam.spi.reactors.PerClass;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.wiring.BundleWiring;

/** What an operator does in the container's shell while a session is busy. */
@RunWith(PaxExam.class)
@ExamReactorStrategy(PerClass.class)
public class LifecycleIT {
  private static final long LIMIT = 180_000;
  private static final String PROCESSOR = "org.apache.felix.service.command.CommandProcessor";

  @Inject BundleContext context;
  private Session session;
  private Traffic traffic;

  @Configuration
  public Option[] configuration() throws IOException {
    List<Option> options = new ArrayList<>();
    Bundles.ofDistribution().forEach(jar -> options.add(bundle("reference:file:" + jar)));
    for (String part : List.of("runtime-1.1.6", "command-1.1.2", "shell-1.1.4")) {
      options.add(
          bundle(
              "reference:file:"
                  + Bundles.DOWNLOADS.resolve("org.apache.felix.gogo." + part + ".jar")));
    }
    options.add(systemPackages("org.slf4j;version=2.0.20", "org.slf4j;version=1.7.36"));
    options.add(frameworkProperty("gosh.args").value("--nointeractive"));
    options.add(frameworkProperty("jmca.coll_tuned_use_dynamic_rules").value("true"));
    options.add(junitBundles());
    return options.toArray(Option[]::new);
  }

  @Before
  public void beginTraffic() throws Exception {
    session = context.getService(context.getServiceReference(SessionService.class)).open();
    traffic = new Traffic(session.world());
    traffic.awaitProgress("the start");
  }

  @After
  public void endTraffic() throws Exception {
    try (Session _ = session) {
      traffic.close();
    }
  }

  /** Runs a line in Gogo, which is not on the tests' class path, and returns what it printed. */
  private String gogo(String line) throws Exception {
    Object processor = context.getService(context.getAllServiceReferences(PROCESSOR, null)[0]);
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try (AutoCloseable shell =
        (AutoCloseable)
            processor
                .getClass()
                .getMethod(
                    "createSession", InputStream.class, OutputStream.class, OutputStream.class)
                .invoke(processor, InputStream.nullInputStream(), out, out)) {
      shell.getClass().getMethod("execute", CharSequence.class).invoke(shell, line);
    } catch (InvocationTargetException e) {
      throw (Exception) e.getCause();
    }
    return out.toString(UTF_8);
  }

  private void assertShows(String pattern, String line) throws Exception {
    String shown = gogo(line);
    assertTrue(shown, Pattern.compile(pattern).matcher(shown).find());
  }

  @Test(timeout = LIMIT)
  public void aComponentOfEachFrameworkIsRestartedUpdatedAndInstalledAgain() throws Exception {
    for (String name :
        List.of(
            "btl.self",
            "pml.ob1",
            "coll.self",
            "ptl.singleton",
            "osc.sm",
            "io.nio",
            "hook.deadlock",
            "plm.local")) {
      new Operator(context, traffic).cycle(name);
    }
  }

  @Test(timeout = LIMIT)
  public void anUpdatedBundlesClassLoaderIsCollected() throws Exception {
    Bundle ob1 = Operator.bundle(context, "pml.ob1");
    var old = new WeakReference<>(ob1.adapt(BundleWiring.class).getClassLoader());
    gogo("felix:update " + ob1.getBundleId());
    while (!old.refersTo(null)) {
      traffic.awaitProgress("the update");
      System.gc();
    }
  }

  @Test(timeout = LIMIT)
  public void theListFollowsTheShellsStopAndStart() throws Exception {
    long id = Operator.bundle(context, "coll.self").getBundleId();
    assertShows("coll/self +0\\.1\\.0 +open", "mca:list");
    gogo("felix:stop " + id);
    traffic.awaitProgress("the stop");
    assertShows("coll/self +0\\.1\\.0 +stopped", "mca:list");
    gogo("felix:start " + id);
    while (!Pattern.compile("coll/self +0\\.1\\.0 +open").matcher(gogo("mca:list")).find()) {
      traffic.awaitProgress("the start");
    }
  }

  @Test(timeout = LIMIT)
  public void aWriteReachesTheRunningRankAndTheNext() throws Exception {
    String name = "coll_tuned_bcast_algorithm";
    gogo("mca:set " + name + " binomial");
    traffic.awaitProgress("the write");
    assertShows(name + " = binomial", "mca:params coll_tuned");
    String refusal =
        assertThrows(Exception.class, () -> gogo("mca:set " + name + " no")).toString();
    assertTrue(refusal, refusal.contains("binomial"));
    assertThrows(Exception.class, () -> gogo("mca:set btl_sm_backing_directory /tmp"));
    endTraffic();
    beginTraffic();
    assertEquals(1, gogo("mca:params").lines().filter(line -> line.contains("= binomial")).count());
  }
}
