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
    System.out.println(world.Rank() + " " + Arrays.toString(args) + Arrays.toString(own));
    MPI.Finalize();
    Check.refused("finalized", world::Rank);
  }
}
