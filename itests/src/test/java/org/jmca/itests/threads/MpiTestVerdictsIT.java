package org.jmca.itests.threads;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import org.jmca.junit.MpiTest;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.opentest4j.AssertionFailedError;

/** What JUnit reports of an {@link MpiTest} that goes wrong, and of the one after it. */
class MpiTestVerdictsIT {
  private static final String INNER = "itests.inner";
  private static final Map<String, TestExecutionResult> RESULTS = new HashMap<>();

  @BeforeAll
  static void runTheSamples() {
    TestExecutionListener listener =
        new TestExecutionListener() {
          @Override
          public void executionFinished(TestIdentifier test, TestExecutionResult result) {
            if (test.isTest()) {
              RESULTS.put(
                  test.getUniqueId().replaceAll(".*test-template:._(\\w+).*", "$1"), result);
            }
          }
        };
    System.setProperty(INNER, "true");
    try {
      LauncherFactory.create()
          .execute(
              LauncherDiscoveryRequestBuilder.request()
                  .selectors(DiscoverySelectors.selectClass(Samples.class))
                  .build(),
              listener);
    } finally {
      System.clearProperty(INNER);
    }
  }

  @Test
  void aFailureShowsTheRankAndItsAssertionAndNotItsConsequences() {
    assertThat(thrown("asserts"))
        .hasMessageStartingWith("rank 2 threw")
        .hasMessageContaining("expected: <7> but was: <2>")
        .hasNoSuppressedExceptions()
        .isInstanceOfSatisfying(
            AssertionFailedError.class,
            e -> assertThat(e.getExpected().getStringRepresentation()).isEqualTo("7"));
  }

  @Test
  void aHangFailsWithEveryRanksStack() {
    assertThat(thrown("hangs"))
        .hasMessageContainingAll(
            "within 3 s",
            "rank 0:",
            ".recv(",
            "rank 1:",
            "CountDownLatch.await(",
            "rank 1 was still computing");
  }

  @Test
  void aDeadlockFailsWithItsReport() {
    assertThat(thrown("deadlocks"))
        .hasMessageContainingAll(
            "found a deadlock", "ranks 0-1 wait in recv at MpiTestVerdictsIT.java:", "with tag 9");
  }

  @Test
  void aTimerThatIsOlderThanTheJobMayStillFreeIt() {
    assertThat(RESULTS.get("rescued").getThrowable()).isEmpty();
  }

  @Test
  void anAssertionInAVirtualThreadFailsTheTest() {
    assertThat(thrown("strays")).hasMessageContainingAll("rank 0 threw", "expected: <7>");
  }

  @Test
  void anAbortFailsTheTestAndNotTheJvm() {
    assertThat(thrown("aborts")).hasMessageContaining("rank 1 called abort with code 3");
  }

  @Test
  void anAssumptionSkips() {
    assertThat(RESULTS.get("assumes").getStatus()).isEqualTo(TestExecutionResult.Status.ABORTED);
  }

  @Test
  void aTestFindsNothingOfThoseBeforeIt() {
    assertThat(RESULTS.get("litters"))
        .extracting(TestExecutionResult::getThrowable)
        .isEqualTo(Optional.empty());
    assertThat(RESULTS.get("looks"))
        .extracting(TestExecutionResult::getThrowable)
        .isEqualTo(Optional.empty());
  }

  private static Throwable thrown(String sample) {
    return RESULTS.get(sample).getThrowable().orElseThrow();
  }

  @EnabledIfSystemProperty(named = INNER, matches = "true")
  @TestMethodOrder(MethodOrderer.MethodName.class)
  static class Samples {
    private static final ScheduledThreadPoolExecutor TIMER = new ScheduledThreadPoolExecutor(1);

    @BeforeAll
    static void startTimer() {
      TIMER.prestartAllCoreThreads();
    }

    @AfterAll
    static void stopTimer() {
      TIMER.close();
    }

    @MpiTest(ranks = 3)
    void a_asserts(Intracomm world) throws MPIException {
      if (world.getRank() == 2) {
        assertEquals(7, world.getRank());
      }
      world.barrier();
    }

    @MpiTest(timeoutSeconds = 3)
    void b_hangs(Intracomm world) throws Exception {
      if (world.getRank() == 1) {
        new CountDownLatch(1).await();
      }
      world.recv(new int[1], 1, MPI.INT, 1, 0);
    }

    @MpiTest
    void a_deadlocks(Intracomm world) throws Exception {
      // A virtual thread that has ended is no reason to hope.
      Thread.ofVirtual().start(() -> {}).join();
      world.recv(new int[1], 1, MPI.INT, 1 - world.getRank(), 9);
    }

    @MpiTest(ranks = 1)
    void a_rescued(Intracomm world) throws Exception {
      Callable<Intracomm> send =
          () -> {
            world.send(new int[1], 1, MPI.INT, 0, 0);
            return world;
          };
      var _ = TIMER.schedule(send, 5, TimeUnit.SECONDS);
      world.recv(new int[1], 1, MPI.INT, 0, 0);
    }

    @MpiTest(ranks = 1)
    void a_strays() throws InterruptedException {
      Thread.ofVirtual().start(() -> assertEquals(7, 8)).join();
    }

    @MpiTest
    void c_aborts(Intracomm world) throws MPIException {
      if (world.getRank() == 1) {
        world.abort(3);
      }
      world.barrier();
    }

    @MpiTest
    void d_assumes(Intracomm world) throws MPIException {
      assumeTrue(world.getRank() == 0);
      world.barrier();
    }

    @MpiTest(mca = "btl=self,sm")
    void e_litters(Intracomm world) throws MPIException {
      world.setName("renamed");
      world.send(new int[1], 1, MPI.INT, 1 - world.getRank(), 0);
      world.barrier();
    }

    @MpiTest
    void f_looks(Intracomm world, org.jmca.runtime.Rank rank) throws MPIException {
      world.barrier();
      assertThat(world.iProbe(MPI.ANY_SOURCE, MPI.ANY_TAG)).isNull();
      assertThat(world.getName()).isEqualTo("MPI_COMM_WORLD");
      assertThat(rank.swaps().inventory())
          .anyMatch(row -> row.toString().matches("\\[Peers.*thread.*"));
    }
  }
}
