package org.jmca.cli.jvm;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jmca.cli.command.Command;
import org.jmca.cli.command.Installation;
import org.jmca.cli.command.Options;
import org.jmca.support.launch.RawBytes;
import org.jmca.support.launch.ShellWords;

/**
 * {@code jmca java}. A launcher's descriptors reach only a JVM that replaces the process that it
 * started, and Java cannot exec. So this prints the command as shell code, and {@code bin/jmca}
 * runs that with the user's own arguments still in place.
 */
public final class JavaCommand implements Command {
  private static final String HELP =
      """
      Usage: jmca java [--api mpj] [java options] (Main | -jar app.jar | File.java) [arguments]

      Becomes one JVM with the library in front of its class path, and the flags of
      etc/jvm.options. Alone it is a job of one rank. It is what other launchers start:

        srun --mpi=pmi2 jmca java -cp classes Main
        mpiexec -n 4 jmca java -jar app.jar
      With --api mpj, the program gets the API of MPJ Express and its three leading arguments.
      """;

  private static final List<String> RANK_VARIABLES =
      List.of("OMPI_COMM_WORLD_RANK", "PMI_RANK", "PMI_ID", "PMIX_RANK", "SLURM_PROCID");
  private static final List<String> LOCAL_SIZE_VARIABLES =
      List.of("OMPI_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS", "SLURM_STEP_TASKS_PER_NODE");
  private static final List<String> SIZE_VARIABLES =
      List.of("OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS");

  @Override
  public int run(List<String> args, Installation installation) throws IOException {
    if (args.isEmpty() || Options.isHelp(args.getFirst())) {
      String print = ShellWords.join(List.of("printf", "%s", HELP));
      System.out.println(args.isEmpty() ? print + " >&2; exit 2" : print);
      return 0;
    }
    JavaArguments parsed = JavaArguments.parse(args, Path.of(""));
    List<String> command =
        new JavaLauncher(installation, System.getenv(), Path.of(""))
            .jvm(parsed, jvmsOnHost())
            .ofRank(told(RANK_VARIABLES, 0), told(SIZE_VARIABLES, 1));
    int kept = Math.min(parsed.programArguments().size(), args.size() - 1);
    while (!command
        .subList(command.size() - kept, command.size())
        .equals(args.subList(args.size() - kept, args.size()))) {
      kept--; // The first of the program's arguments came from an @file.
    }
    String start = ShellWords.join(command.subList(0, command.size() - kept));
    System.out.writeBytes(
        RawBytes.encode("shift " + (args.size() - kept) + "; exec_whole " + start + " \"$@\""));
    return 0;
  }

  /** If a launcher does not say, it may have put all ranks here. */
  private static int jvmsOnHost() {
    boolean alone = told(RANK_VARIABLES, -1) < 0;
    return told(
        LOCAL_SIZE_VARIABLES, told(SIZE_VARIABLES, alone ? 1 : HostShare.AS_THE_JDK_HAS_IT));
  }

  /** The number in the first of these variables that a launcher has set. */
  private static int told(List<String> variables, int otherwise) {
    for (String variable : variables) {
      try {
        // Slurm writes 4(x2),3 for two hosts with 4 ranks and one with 3.
        return Integer.parseInt(System.getenv().getOrDefault(variable, "").split("[(,]", 2)[0]);
      } catch (NumberFormatException _) {
        // This launcher has other names.
      }
    }
    return otherwise;
  }
}
