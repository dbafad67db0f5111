package org.jmca.cli.bench;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jmca.cli.command.Command;
import org.jmca.cli.command.Installation;
import org.jmca.cli.command.Options;
import org.jmca.cli.run.RunCommand;

/** {@code jmca bench}: runs {@link Tables} as a job. */
public final class BenchCommand implements Command {
  private static final String HELP =
      """
      Usage: jmca bench [options of jmca run]

      Prints this installation's latency and bandwidth between ranks 0 and 1, and the time of its
      collectives on all ranks. It takes about ten seconds, on 2 ranks unless -n says otherwise.

        jmca bench -n 4
        jmca bench --mca btl tcp
      """;

  @Override
  public int run(List<String> args, Installation installation)
      throws IOException, InterruptedException {
    if (args.stream().anyMatch(Options::isHelp)) {
      System.out.print(HELP);
      return 0;
    }
    List<String> run = new ArrayList<>(args);
    if (args.stream().noneMatch(word -> word.matches("--?(n|np|c|N)(=.*)?"))) {
      run.addAll(List.of("-n", "2"));
    }
    run.addAll(List.of("-cp", installation.cliJar().toString(), Tables.class.getName()));
    return new RunCommand().run(run, installation);
  }
}
