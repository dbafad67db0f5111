package org.jmca.itests.osgi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertNull;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;
import static org.ops4j.pax.exam.CoreOptions.bundle;
import static org.ops4j.pax.exam.CoreOptions.frameworkProperty;
import static org.ops4j.pax.exam.CoreOptions.junitBundles;
import static org.ops4j.pax.exam.CoreOptions.systemPackages;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.inject.Inject;
import mpi.Comm;
import mpi.Datatype;
import mpi.Group;
import mpi.Info;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;
import mpi.Session;
import mpi.SessionService;
import org.jmca.itests.harness.Distribution;
import org.jmca.itests.harness.TestBundles;
import org.jmca.itests.mca.rivals.Plugins;
import org.jmca.itests.osgi.app.Operator;
import org.junit.After;
import org.junit.Before;
import org.junit.Test;
import org.junit.function.ThrowingRunnable;
import org.junit.runner.RunWith;
import org.ops4j.pax.exam.Configuration;
import org.ops4j.pax.exam.Option;
import org.ops4j.pax.exam.junit.PaxExam;
import org.ops4j.pax.exam.spi.reactors.ExamReactorStrategy;
import org.ops4j.pax.exam.spi.reactors.PerClass;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.ServiceReference;

/** An application bundle's sessions, in a container that no launcher started. */
@RunWith(PaxExam.class)
@ExamReactorStrategy(PerClass.class)
public class SessionsIT {
  private static final long LIMIT = 120_000;

  @Inject BundleContext context;
  private ServiceReference<SessionService> reference;
  private SessionService sessions;

  @Configuration
  public Option[] configuration() throws IOException {
    List<Option> options = new ArrayList<>();
    Bundles.ofDistribution().forEach(jar -> options.add(bundle("reference:file:" + jar)));
    options.add(systemPackages("org.slf4j;version=2.0.20", "org.slf4j;version=1.7.36"));
    Path teller =
        TestBundles.component(
            Distribution.TEST_CLASSES.resolveSibling("hooks"), Plugins.Teller.class, "1.0.0");
    options.add(frameworkProperty("teller.jar").value(teller.toString()));
    options.add(junitBundles());
    return options.toArray(Option[]::new);
  }

  @Before
  public void takeTheService() {
    reference = context.getServiceReference(SessionService.class);
    sessions = context.getService(reference);
  }

  @After
  public void releaseTheService() {
    context.ungetService(reference);
  }

  private static long ranks() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().startsWith("jmca-service"))
        .count();
  }

  private static void assertRefused(String words, ThrowingRunnable call) {
    String message = assertThrows(MPIException.class, call).getMessage();
    assertTrue(message, message.contains(words));
  }

  private static Request receive(Comm comm) throws MPIException {
    return comm.iRecv(MPI.newIntBuffer(1), 1, MPI.INT, 0, 0);
  }

  private static int echo(Comm comm, int value) throws MPIException {
    int[] back = {0};
    comm.sendRecv(new int[] {value}, 1, MPI.INT, 0, 0, back, 1, MPI.INT, 0, 0);
    return back[0];
  }

  @Test(timeout = LIMIT)
  public void sessionsShareARankThatEndsWithTheLastAndStartsAgain() throws Exception {
    long others = ranks();
    for (int round = 1; round <= 3; round++) {
      Session first = sessions.open();
      Session second = sessions.open();
      assertEquals(others + 1, ranks());
      first.close();
      first.close();
      assertEquals(1, second.world().getSize());
      assertEquals(round, echo(second.world(), round));
      second.close();
      assertEquals(others, ranks());
    }
  }

  @Test(timeout = LIMIT)
  public void theHandlesOfAClosedSessionSaySo() throws Exception {
    Session closed = sessions.open();
    Intracomm comm = closed.world().dup();
    Group group = comm.getGroup();
    Request request = receive(closed.world());
    try (Session open = sessions.open()) {
      closed.close();
      assertRefused("session is closed", comm::barrier);
      assertRefused("session is closed", closed.world()::getRank);
      assertRefused("session is closed", request::waitFor);
      assertRefused("session is closed", () -> Request.waitAll(new Request[] {request}));
      assertRefused("closed session", () -> open.world().create(group));
      assertEquals("the closed session's receive takes nothing", 7, echo(open.world(), 7));
    }
    assertRefused("session is closed", comm::barrier);
    assertRefused("session is closed", () -> Request.waitAll(new Request[] {request}));
  }

  @Test(timeout = LIMIT)
  public void theHandlesOfTwoSessionsDoNotMix() throws Exception {
    try (Session one = sessions.open();
        Session other = sessions.open()) {
      Request[] both = {receive(one.world()), receive(other.world())};
      assertRefused("different session", () -> Request.waitAll(both));
      assertRefused("different session", () -> Comm.compare(one.world(), other.world()));
      assertRefused("different session", () -> one.world().create(other.world().getGroup()));
    }
  }

  @Test(timeout = LIMIT)
  public void typesOperationsHandlersAndInfoOutliveTheirRank() throws Exception {
    List<Integer> handled = new ArrayList<>();
    Session first = sessions.open();
    Datatype ends = Datatype.createVector(2, 1, 2, MPI.INT);
    ends.commit();
    Info info = new Info();
    info.set("key", "value");
    var handler = Comm.createErrhandler((_, error) -> handled.add(error.getErrorClass()));
    first.close();
    assertThrows(MPIException.class, ends::getSize);

    try (Session second = sessions.open()) {
      int[] packed = new int[2];
      second.world().sendRecv(new int[] {1, 2, 3}, 1, ends, 0, 0, packed, 2, MPI.INT, 0, 0);
      assertArrayEquals(new int[] {1, 3}, packed);
      Comm.reduceLocal(new int[] {10, 20}, packed, 2, MPI.INT, MPI.SUM);
      assertArrayEquals(new int[] {11, 23}, packed);
      assertEquals("value", info.get("key"));
      second.world().setErrhandler(handler);
      assertRefused("MPI_ERR_RANK", () -> second.world().send(packed, 1, MPI.INT, 5, 0));
      assertEquals(List.of(MPI.ERR_RANK), handled);
    }
  }

  @Test(timeout = LIMIT)
  public void neitherAFatalErrorNorAnAbortEndsTheJvm() throws Exception {
    try (Session session = sessions.open()) {
      assertRefused("MPI_ERR_RANK", () -> session.world().send(new int[1], 1, MPI.INT, 5, 0));
      assertEquals(1, echo(session.world(), 1));
      assertRefused("abort", () -> session.world().abort(3));
      assertRefused("the job has ended", () -> echo(session.world(), 1));
    }
    try (Session next = sessions.open()) {
      assertEquals(2, echo(next.world(), 2));
    }
  }

  @Test(timeout = LIMIT)
  public void releasingTheServiceClosesItsSessions() throws Exception {
    long others = ranks();
    Session session = sessions.open();
    context.ungetService(reference);
    assertFalse(session.isOpen());
    assertEquals(others, ranks());
    assertRefused("has closed", sessions::open);
  }

  @Test(timeout = LIMIT)
  public void theServiceComesAndGoesWithEitherBundle() throws Exception {
    long others = ranks();
    for (String name : List.of("runtime", "api")) {
      Bundle bundle = Operator.bundle(context, name);
      Session session = sessions.open();
      bundle.stop();
      assertNull(context.getServiceReference(SessionService.class));
      assertFalse(session.isOpen());
      assertEquals(others, ranks());
      bundle.start();
      takeTheService();
    }
    assertEquals(4, echo(sessions.open().world(), 4));
  }

  @Test(timeout = LIMIT)
  public void theServiceComesAndGoesWithANeededComponent() throws Exception {
    Bundle ob1 = Operator.bundle(context, "pml.ob1");
    ob1.stop();
    try {
      assertNull(context.getServiceReference(SessionService.class));
      assertRefused("has closed", sessions::open);
    } finally {
      ob1.start();
    }
    takeTheService();
    assertEquals(5, echo(sessions.open().world(), 5));
  }

  @Test(timeout = LIMIT)
  public void aHookThatTheContainerInstallsStartsAtOnce() throws Exception {
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    PrintStream original = System.out;
    Bundle teller = context.installBundle("file:" + context.getProperty("teller.jar"));
    try (Session session = sessions.open()) {
      System.setOut(new PrintStream(printed, true, UTF_8));
      teller.start();
      while (!printed.toString(UTF_8).contains("teller starts on 0")) {
        assertEquals(1, echo(session.world(), 1));
        Thread.sleep(10);
      }
    } finally {
      System.setOut(original);
      teller.uninstall();
    }
  }

  @Test(timeout = LIMIT)
  public void initTakesTheSameRank() throws Exception {
    long others = ranks();
    try (Session session = sessions.open()) {
      MPI.Init(new String[0]);
      assertEquals(others + 1, ranks());
      assertRefused("MPI_ERR_RANK", () -> MPI.COMM_WORLD.send(new int[1], 1, MPI.INT, 5, 0));
      MPI.Finalize();
      assertEquals(6, echo(session.world(), 6));
    }
  }
}
