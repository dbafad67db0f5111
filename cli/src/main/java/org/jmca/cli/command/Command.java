package org.jmca.cli.command;

import java.io.IOException;
import java.util.List;

/** One verb of the jmca command. {@code Main} lists them. */
public interface Command {
  /** Does the work, or prints its help if asked, and returns the exit status. */
  int run(List<String> args, Installation installation) throws IOException, InterruptedException;
}
