package org.jmca.spi.plm;

import java.util.List;
import java.util.Map;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;

/** One program of a spawn, with the hints of its Info. */
public record Program(
    String command, List<String> arguments, int count, Map<String, String> hints) {
  public Program {
    if (command.isBlank() || count < 1) {
      throw new MpiError(
          ErrorClass.ARG, "cannot spawn " + count + " processes of the command '" + command + "'");
    }
  }
}
