package org.jmca.plm.local;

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
import org.jmca.spi.plm.Program;

/** Turns what a spawn asks for into the arguments of {@code jmca run}. */
final class RunArguments {
  private RunArguments() {}

  /** A program's segment of the command line of {@code jmca run}. */
  static List<String> segment(Program program) {
    List<String> words = new ArrayList<>(List.of("-n", Integer.toString(program.count())));
    program
        .hints()
        .forEach(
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
        List.of(
            "--program-words",
            Integer.toString(1 + program.arguments().size()),
            "--",
            located(program.command(), program.hints())));
    words.addAll(program.arguments());
    return words;
  }

  private static String located(String command, Map<String, String> hints) {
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
