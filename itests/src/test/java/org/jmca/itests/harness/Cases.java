package org.jmca.itests.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.File;
import java.lang.management.ManagementFactory;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import org.assertj.core.api.Assertions;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.DynamicTest;

/**
 * Many test cases in one job of processes, which saves starting a job for each.
 *
 * <p>A case is a static method that is not private. It takes nothing, or the world under {@code
 * ERRORS_RETURN}. Every rank runs it, and must leave no message unreceived. Each is a test of its
 * own.
 */
public final class Cases {
  private final List<Class<?>> suites;

  private Cases(List<Class<?>> suites) {
    this.suites = suites;
  }

  public static Cases of(Class<?>... suites) {
    return new Cases(List.of(suites));
  }

  /** Runs them with some options of {@code jmca run}. */
  public Stream<DynamicTest> on(int ranks, Object... options) {
    return tests(() -> job(ranks, Cases.class).options(options));
  }

  /** Runs them in JVMs that have no native access. */
  public Stream<DynamicTest> underPlainJava(int ranks) {
    String quiet = "--sun-misc-unsafe-memory-access=allow";
    String library = Launch.jmca("classpath").run().assertClean().out().strip();
    String classPath = library + File.pathSeparator + classPath();
    return tests(
        () ->
            Launch.jmca(
                "run",
                "-n",
                ranks,
                Distribution.JAVA,
                quiet,
                "-cp",
                classPath,
                Cases.class.getName()));
  }

  /** Runs them in a command that calls {@link CaseList#run} with its last arguments. */
  public Stream<DynamicTest> tests(Supplier<Launch> job) {
    Object[] names = suites.stream().map(Class::getName).toArray();
    List<String> cases = suites.stream().flatMap(CaseList::casesOf).map(CaseList::nameOf).toList();
    return new CaseResults(cases, skipped -> job.get().args(skipped).args(names)).tests();
  }

  /** As {@link Launch#job}, for a program that uses AssertJ. */
  public static Launch job(int ranks, Class<?> main, Object... args) {
    return Launch.jmca("run", "-n", ranks, "-cp", classPath(), main.getName()).args(args);
  }

  /** The test classes and AssertJ. */
  public static String classPath() {
    String assertj = Assertions.class.getProtectionDomain().getCodeSource().getLocation() + "";
    return Distribution.TEST_CLASSES + File.pathSeparator + Path.of(URI.create(assertj));
  }

  /** Asserts that a call throws an error of a class, with some words in its message. */
  public static void fails(int errorClass, String words, ThrowingCallable call) {
    assertThatThrownBy(call)
        .hasMessageContaining(words)
        .isInstanceOfSatisfying(
            MPIException.class,
            e -> assertThat(e.getErrorClass()).as(e.getMessage()).isEqualTo(errorClass));
  }

  /** The bytes of live objects. */
  public static long usedHeap() {
    System.gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }

  /** The arguments are the number of cases to skip, and the suites. */
  public static void main(String[] args) throws Throwable {
    MPI.InitThread(args, MPI.THREAD_MULTIPLE);
    Intracomm world = MPI.COMM_WORLD;
    report(world, CaseResults.STARTED);
    for (Method method : CaseList.of(args)) {
      world.setErrhandler(MPI.ERRORS_RETURN);
      run(method, world);
      world.barrier();
      assertThat(world.iProbe(MPI.ANY_SOURCE, MPI.ANY_TAG)).as("left by %s", method).isNull();
      world.barrier();
      report(world, CaseList.nameOf(method));
    }
    MPI.Finalize();
  }

  /** No rank can fail in the next case before the line is out. */
  private static void report(Intracomm world, String line) throws MPIException {
    if (world.getRank() == 0) {
      System.out.println(line);
    }
    world.barrier();
  }

  private static void run(Method method, Intracomm world) throws Throwable {
    method.setAccessible(true);
    try {
      method.invoke(null, method.getParameterCount() == 0 ? new Object[0] : new Object[] {world});
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
  }
}
