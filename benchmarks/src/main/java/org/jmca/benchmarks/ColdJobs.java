package org.jmca.benchmarks;

import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.jmca.benchmarks.Samples.Summary;

/** Times whole commands, as a user who runs a program once feels them. */
final class ColdJobs {
  /** Open MPI would first search for other networks, which takes longer than these jobs do. */
  private static final List<String> QUICK_START =
      List.of("--mca", "pml", "ob1", "--mca", "btl", "self,vader");

  private final int samples;
  private final List<String> jmcaOptions;

  private ColdJobs(int samples, List<String> jmcaOptions) {
    this.samples = samples;
    this.jmcaOptions = jmcaOptions;
  }

  static void print(int samples, List<String> jmcaOptions)
      throws IOException, InterruptedException {
    ColdJobs jobs = new ColdJobs(samples, jmcaOptions);
    if (Library.OPENMPI.isInstalled()) {
      System.out.println("\n| Cold | jmca | Open MPI | Time, × Open MPI |\n|---|---|---|---|");
      jobs.besideC("hello", "Hello, whole command, s");
      jobs.besideC(
          "short",
          "The short job, whole command, s",
          "Its first 20,000 round trips, µs each",
          "Its first 20,000 solver steps, µs each");
      jobs.besideC("sizes", "Sizes from 4 B to 1 MiB, whole command, s");
    }
    jobs.application();
  }

  private void besideC(String job, String... titles) throws IOException, InterruptedException {
    List<String> ours = Library.JMCA.command(Row.Setting.SM, "Cold", jmcaOptions);
    List<String> theirs = Library.OPENMPI.command(Row.Setting.SM, "Cold", jmcaOptions);
    theirs.addAll(1, QUICK_START);
    ours.add(job);
    theirs.add(job);
    Summary[][] times = measure(List.of(ours, theirs), titles.length);
    for (int row = 0; row < titles.length; row++) {
      double unit = row == 0 ? 1 : 1e6;
      System.out.printf(
          "| %s | %s | %s | %s |%n",
          titles[row],
          times[0][row].cell(unit),
          times[1][row].cell(unit),
          times[0][row].over(times[1][row]));
    }
  }

  private void application() throws IOException, InterruptedException {
    List<Library> libraries =
        Stream.of(Library.JMCA, Library.FACADE, Library.MPJ).filter(Library::isInstalled).toList();
    Summary[][] times =
        measure(
            libraries.stream()
                .map(library -> library.command(Row.Setting.SM, "PoissonJob", jmcaOptions))
                .toList(),
            1);
    System.out.println("\n| Poisson solver, whole command | s |\n|---|---|");
    for (int i = 0; i < libraries.size(); i++) {
      System.out.printf("| %s | %s |%n", libraries.get(i).title, times[i][0].cell(1));
    }
  }

  /** For each command: its own seconds, and then the figures that it prints. */
  private Summary[][] measure(List<List<String>> commands, int figures)
      throws IOException, InterruptedException {
    double[][][] taken = new double[commands.size()][figures][samples];
    // The first run of each fills caches, and is not counted.
    for (int sample = -1; sample < samples; sample++) {
      for (int i = 0; i < commands.size(); i++) {
        long start = System.nanoTime();
        String[] printed = Costs.output(commands.get(i)).strip().split(" ", -1);
        taken[i][0][Math.max(sample, 0)] = (System.nanoTime() - start) / 1e9;
        for (int figure = 1; figure < figures; figure++) {
          taken[i][figure][Math.max(sample, 0)] = Double.parseDouble(printed[figure - 1]);
        }
      }
    }
    return Stream.of(taken)
        .map(all -> Stream.of(all).map(Summary::of).toArray(Summary[]::new))
        .toArray(Summary[][]::new);
  }
}
