import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/**
 * Prints the milliseconds from a rank's SIGKILL until all survivors have a right sum on a shrunken
 * communicator. The argument is the victim. {@code src/main/c/recovery.c} does the same in C.
 */
public class Recovery {
  private static final int SIGKILL = 9;
  private static final int CALLS_BEFORE = 2000;
  private static final long LIFE_NANOS = 500_000_000;

  public static void main(String[] args) throws Throwable {
    Linker linker = Linker.nativeLinker();
    MethodHandle raise =
        linker.downcallHandle(
            linker.defaultLookup().findOrThrow("raise"),
            FunctionDescriptor.ofVoid(ValueLayout.JAVA_INT));
    raise.invokeExact(0); // Links the call, and sends no signal.
    MPI.Init(args);
    Intracomm world = MPI.COMM_WORLD;
    world.setErrhandler(MPI.ERRORS_RETURN);
    boolean isVictim = world.getRank() == Integer.parseInt(args[0]);
    // So that every connection is there, and the victim dies on time.
    for (int call = 0; call < CALLS_BEFORE; call++) {
      int _ = world.allReduce(1, MPI.SUM);
    }
    // The processes of one Linux host share this clock.
    long death = world.allReduce(System.nanoTime() + LIFE_NANOS, MPI.MAX);
    try {
      while (true) {
        if (isVictim && System.nanoTime() >= death) {
          raise.invokeExact(SIGKILL);
        }
        int _ = world.allReduce(1, MPI.SUM);
      }
    } catch (MPIException failure) {
      world.revoke();
    }
    Intracomm survivors = world.shrink();
    if (survivors.allReduce(1, MPI.SUM) != world.getSize() - 1) {
      world.abort(1);
    }
    long slowest = survivors.allReduce(System.nanoTime() - death, MPI.MAX);
    if (survivors.getRank() == 0) {
      System.out.println(slowest / 1_000_000);
    }
    MPI.Finalize();
  }
}
