package org.jmca.cli;

import java.io.IOException;
import java.util.List;

/** One verb of the jmca command. {@link Main} lists them. */
public interface Command {
  /** Does the work, or prints its help if asked, and returns the exit status. */
  int run(List<String> args, Installation installation) throws IOException, InterruptedException;
}
