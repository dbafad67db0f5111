package org.jmca.cli.jvm;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jmca.cli.command.Api;
import org.jmca.cli.command.Command;
import org.jmca.cli.command.CommandFailure;
import org.jmca.cli.command.Installation;
import org.jmca.cli.command.Options;

/** {@code jmca classpath}. */
public final class ClasspathCommand implements Command {
  private static final String HELP =
      """
      Usage: jmca classpath [--api mpj]

      Prints the class path to compile and run against:

        javac -cp "$(jmca classpath)" App.java
      With --api mpj, package mpi is that of MPJ Express.
      """;

  @Override
  public int run(List<String> words, Installation installation) throws IOException {
    List<String> args = new ArrayList<>(words);
    Api api = Api.take(args);
    if (args.isEmpty()) {
      System.out.println(ClassPath.join(installation.libraries(api)));
    } else if (Options.isHelp(args.getFirst())) {
      System.out.print(HELP);
    } else {
      throw new CommandFailure("jmca classpath does not take " + args.getFirst());
    }
    return 0;
  }
}
