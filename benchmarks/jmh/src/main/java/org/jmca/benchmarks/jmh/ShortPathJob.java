package org.jmca.benchmarks.jmh;

import mpi.MPI;
import mpi.MPIException;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.CommandLineOptionException;
import org.openjdk.jmh.runner.options.CommandLineOptions;
import org.openjdk.jmh.runner.options.OptionsBuilder;

/** Rank 0 runs JMH, with no fork since it must stay a rank, and rank 1 is its partner. */
public final class ShortPathJob {
  private ShortPathJob() {}

  public static void main(String[] args)
      throws MPIException, RunnerException, CommandLineOptionException {
    MPI.InitThread(args, MPI.THREAD_SERIALIZED);
    if (MPI.COMM_WORLD.getRank() == 0) {
      new Runner(
              new OptionsBuilder()
                  .parent(new CommandLineOptions(args))
                  .forks(0)
                  .shouldFailOnError(true)
                  .build())
          .run();
      Batches.dismissPartner();
    } else {
      Batches.serve();
    }
    MPI.Finalize();
  }
}
