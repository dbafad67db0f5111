package org.jmca.itests.threads;

import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandles;
import java.util.Timer;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import mpi.MPI;
import org.jmca.runtime.threads.Ranks;

/** Each rank leaves in another way, none of which may end the JVM or lose a thread's work. */
public final class Departures {
  private Departures() {}

  /** Runs the job as an IDE would. */
  public static final class Host {
    public static void main(String[] args) {
      Ranks.run(6, Departures.class);
      System.out.println("the job has ended");
    }
  }

  private static final class Late extends Thread {
    @Override
    public void run() {
      sayLate("a subclass");
    }
  }

  private static final class Endless extends Thread {
    Endless() {
      setDaemon(true);
    }

    @Override
    public void run() {
      new Thread(Departures::parkForEver).start();
      parkForEver();
    }
  }

  public static void main(String[] args) throws Throwable {
    MPI.Init(args);
    int rank = MPI.COMM_WORLD.getRank();
    MPI.Finalize();
    switch (rank) {
      case 0 -> IntStream.of(0).forEach(System::exit);
      case 1 -> IntStream.of(0).forEach(Runtime.getRuntime()::halt);
      case 2 -> System.class.getMethod("exit", int.class).invoke(null, 0);
      case 3 -> Runtime.class.getMethod("halt", int.class).invoke(Runtime.getRuntime(), 0);
      case 4 ->
          MethodHandles.lookup()
              .findStatic(System.class, "exit", methodType(void.class, int.class))
              .invoke(0);
      default -> {
        new Endless().start();
        Thread.ofPlatform().daemon().start(Departures::parkForEver);
        var _ = new Timer(true);
        new Thread(Departures::passOn).start();
        return;
      }
    }
    System.out.println("exit returned on rank " + rank);
  }

  /** A chain, so that the rank must wait for each kind of thread in turn. */
  private static void passOn() {
    sayLate("a thread");
    Thread.ofPlatform()
        .start(
            () -> {
              sayLate("a builder's thread");
              new Late().start();
            });
  }

  private static void sayLate(String who) {
    LockSupport.parkNanos(300_000_000);
    System.out.println(who + " has finished");
  }

  private static void parkForEver() {
    while (true) {
      LockSupport.park();
    }
  }
}
