import mpi.*;

/**
 * Runs on MPJ Express and on jmca alike, and prints all that it sees. The arguments are the first
 * seed and the number of seeds, for each of which it initializes again. It stays clear of what the
 * manual lists as broken in MPJ Express.
 */
public class Differential {
  public static void main(String[] args) throws Exception {
    int first = Integer.parseInt(args[3]);
    for (int seed = first; seed < first + Integer.parseInt(args[4]); seed++) {
      boolean before = MPI.Initialized();
      String[] own = MPI.Init(args);
      Trial trial = new Trial(seed);
      trial.see("init", before, MPI.Initialized(), own);
      new Messaging(trial).run();
      new Requests(trial).run();
      new Collectives(trial).run();
      new Communicators(trial).run();
      new Packing(trial).run();
      MPI.Finalize();
      trial.see("finalized", MPI.Initialized(), trial.world.Rank(), trial.world.Group().Rank());
      trial.print();
    }
  }
}
