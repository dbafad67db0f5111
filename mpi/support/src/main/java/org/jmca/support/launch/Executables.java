package org.jmca.support.launch;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds programs as a shell does. */
public final class Executables {
  /** What holds where no {@code PATH} is set. */
  public static final String DEFAULT_PATH = "/usr/bin:/bin";

  private Executables() {}

  /** By the {@code PATH} of these variables, unless the name has a slash. */
  public static Optional<Path> find(String name, Map<String, String> environment) {
    String path = name.contains("/") ? "" : environment.getOrDefault("PATH", DEFAULT_PATH);
    return Stream.of(path.split(File.pathSeparator, -1))
        .map(folder -> Path.of(folder).resolve(name).toAbsolutePath())
        .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
        .findFirst();
  }
}
