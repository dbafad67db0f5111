package org.jmca.itests.fault;

import static org.jmca.itests.fault.Survival.awaitFailures;

import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;
import mpi.Intracomm;
import mpi.MPI;

/** The ways in which a rank can go. The others get over it, unless the first argument says no. */
public final class Endings {
  private Endings() {}

  public static void main(String[] args) throws Exception {
    MPI.Init(args);
    Intracomm world = MPI.COMM_WORLD;
    int rank = world.getRank();
    if (!args[0].equals("fatal")) {
      world.setErrhandler(MPI.ERRORS_RETURN);
    }
    switch (args[0] + " " + rank) {
      case "many 0" -> throw new IllegalStateException("a bug");
      case "many 1" -> System.exit(3);
      case "many 2" -> {
        return;
      }
      case "many 3" -> dieInFinalize();
      case "all 0", "fatal 0", "status 0" -> Survival.die();
      case "all 1" -> {
        awaitFailures(world, 1);
        System.exit(0);
      }
      case "fatal 1" -> world.barrier();
      case "abort 0" -> world.abort(5);
      case "many 4", "many 5" -> awaitFailures(world, 4);
      default -> {}
    }
    MPI.Finalize();
    Survival.dieIf(args[0].equals("many") && rank == 4);
    System.out.println(Survival.DONE);
    System.exit(args[0].equals("status") ? -1 : 0);
  }

  private static void dieInFinalize() {
    Thread main = Thread.currentThread();
    Thread.ofPlatform()
        .daemon()
        .start(
            () -> {
              while (Arrays.stream(main.getStackTrace())
                  .noneMatch(frame -> frame.getMethodName().equals("awaitOthers"))) {
                LockSupport.parkNanos(1_000_000);
              }
              Survival.die();
            });
  }
}
