package org.jmca.runtime.dynamic;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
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

  /** Its segment of the command line of {@code jmca run}. */
  List<String> segment() {
    List<String> words = new ArrayList<>(List.of("-n", Integer.toString(count)));
    hints.forEach(
        (key, value) -> {
          switch (key) {
            case "wdir", "host", "hostfile" -> words.addAll(List.of("--" + key, value));
            case "env" ->
                value
                    .lines()
                    .filter(line -> !line.isBlank())
                    .forEach(line -> words.addAll(List.of("-x", line)));
            default -> {
              // A hint may be passed over.
            }
          }
        });
    words.addAll(
        List.of("--program-words", Integer.toString(1 + arguments.size()), "--", located()));
    words.addAll(arguments);
    return words;
  }

  private String located() {
    try {
      return Stream.of(hints.getOrDefault("path", "").split(File.pathSeparator))
          .filter(folder -> !folder.isEmpty())
          .map(folder -> Path.of(folder, command).toAbsolutePath())
          .filter(Files::isRegularFile)
          .map(Path::toString)
          .findFirst()
          .orElse(command);
    } catch (InvalidPathException e) {
      throw new MpiError(ErrorClass.INFO_VALUE, "the hint path holds " + e.getMessage(), e);
    }
  }
}
