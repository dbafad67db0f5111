import java.util.concurrent.Executors;
import mpi.*;

/** What a program may do as it ends. The arguments are a scene, and a rank that acts in it. */
public class LastActs {
  public static void main(String[] given) throws Exception {
    String[] args = MPI.Init(given);
    Intracomm world = MPI.COMM_WORLD;
    boolean acts = world.Rank() == Integer.parseInt(args[1]);
    switch (args[0]) {
      case "hook" -> Runtime.getRuntime().addShutdownHook(new Thread(LastActs::sumAndFinalize));
      case "hook and exit" -> {
        Runtime.getRuntime().addShutdownHook(new Thread(LastActs::sumAndFinalize));
        System.exit(0);
      }
      case "late hook" -> {
        Runtime.getRuntime().addShutdownHook(new Thread(LastActs::sumWhenClosed));
        MPI.Finalize();
        System.exit(0);
      }
      case "error" -> {
        MPI.Finalize();
        Thread.ofPlatform().start(LastActs::breakAssertion).join();
        System.out.println("done");
      }
      case "halt", "halt and fail", "halt too soon", "halt while awaited" -> halt(args, acts);
      default -> throw new IllegalArgumentException(args[0]);
    }
  }

  private static void halt(String[] args, boolean acts) throws Exception {
    Intracomm world = MPI.COMM_WORLD;
    long[] pid = {ProcessHandle.current().pid()};
    int leaver = Integer.parseInt(args[1]);
    world.Bcast(pid, 0, 1, MPI.LONG, leaver);
    MPI.Finalize();
    if (args[0].equals("halt too soon")) {
      MPI.Init(args);
    }
    if (acts) {
      Runtime.getRuntime().halt(args[0].equals("halt and fail") ? 3 : 0);
    }
    if (args[0].equals("halt while awaited")) {
      world.Recv(new int[1], 0, 1, MPI.INT, leaver, 0);
    }
    ProcessHandle.of(pid[0]).ifPresent(process -> process.onExit().join());
    Thread.sleep(2000); // Longer than the launcher and btl/tcp take to act on a death.
    System.out.println("done");
  }

  private static void sumAndFinalize() {
    // The pool's worker is no daemon and never ends, which keeps no JVM from halting.
    Executors.newFixedThreadPool(1).execute(() -> {});
    pause(500);
    sum();
    MPI.Finalize();
  }

  private static void sumWhenClosed() {
    while (Thread.getAllStackTraces().keySet().stream()
        .anyMatch(thread -> thread.getName().startsWith("jmca-service"))) {
      pause(10);
    }
    sum();
  }

  private static void sum() {
    int[] sum = {0};
    MPI.COMM_WORLD.Allreduce(Check.ints(1), 0, sum, 0, 1, MPI.INT, MPI.SUM);
    System.out.println("sum " + sum[0]);
  }

  private static void breakAssertion() {
    throw new AssertionError("late, on rank " + MPI.COMM_WORLD.Rank());
  }

  private static void pause(long millis) {
    try {
      Thread.sleep(millis);
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }
}
