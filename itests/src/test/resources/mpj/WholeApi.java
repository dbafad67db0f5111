import java.util.Arrays;
import mpi.*;

/** Uses the whole API on 4 ranks. */
public class WholeApi {
  private static int runs;

  public static void main(String[] args) throws Exception {
    String[] own = MPI.Init(args);
    Check.equal(++runs, 1);
    Intracomm world = MPI.COMM_WORLD;
    new Messages(world).run();
    new Collectives(world).run();
    new Structures(world).run();
    new Habits(world).run();
    new Failures(world).run();
    String host = MPI.Get_processor_name();
    MPI.Finalize();
    System.out.println(world.Rank() + " " + Arrays.toString(args) + Arrays.toString(own));
    Check.equal(world.Size(), 4);
    Check.equal(MPI.Get_processor_name(), host);
    Check.refused("finalized", MPI::Finalize);
    world.Barrier();
  }
}
