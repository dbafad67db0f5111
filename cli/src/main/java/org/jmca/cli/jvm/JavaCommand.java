package org.jmca.cli.jvm;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jmca.cli.Command;
import org.jmca.cli.Installation;
import org.jmca.cli.Options;
import org.jmca.cli.ShellWords;

/**
 * {@code jmca java}. A launcher's descriptors reach only a JVM that replaces the process that it
 * started, and Java cannot exec. So this prints the command as shell code, and {@code bin/jmca}
 * runs that with the user's own arguments still in place.
 */
public final class JavaCommand implements Command {
  private static final String HELP =
      """
      Usage: jmca java [java options] (Main | -jar app.jar | File.java) [arguments]

      Becomes one JVM with the library in front of its class path, and the flags of
      etc/jvm.options. Alone it is a job of one rank. It is what other launchers start:

        srun --mpi=pmi2 jmca java -cp classes Main
        mpiexec -n 4 jmca java -jar app.jar
      """;

  @Override
  public int run(List<String> args, Installation installation) throws IOException {
    if (args.isEmpty() || Options.isHelp(args.getFirst())) {
      String print = ShellWords.join(List.of("printf", "%s", HELP));
      System.out.println(args.isEmpty() ? print + " >&2; exit 2" : print);
      return 0;
    }
    JavaArguments parsed = JavaArguments.parse(args, Path.of(""));
    List<String> command =
        new JavaLauncher(installation, System.getenv(), Path.of("")).command(parsed);
    int kept = Math.min(parsed.programArguments().size(), args.size() - 1);
    while (!command
        .subList(command.size() - kept, command.size())
        .equals(args.subList(args.size() - kept, args.size()))) {
      kept--; // The first of the program's arguments came from an @file.
    }
    String start = ShellWords.join(command.subList(0, command.size() - kept));
    System.out.println("shift " + (args.size() - kept) + "; exec " + start + " \"$@\"");
    return 0;
  }
}
