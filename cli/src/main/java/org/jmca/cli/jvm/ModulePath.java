package org.jmca.cli.jvm;

import java.io.File;
import java.lang.module.FindException;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReference;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jmca.cli.command.CommandFailure;

/**
 * Gives a program that is a named module the library as modules, with the access that it has on a
 * class path.
 */
final class ModulePath {
  private static final String OPTION = "--module-path=";
  private static final String RUNTIME = "org.jmca.runtime";

  private ModulePath() {}

  /**
   * The options of java or javac, with the library at the end of their module path unless that has
   * a jmca of its own.
   */
  static List<String> withLibrary(List<String> options, List<Path> library, Path workingFolder) {
    List<String> rest = new ArrayList<>(options);
    List<Path> path = take(rest, workingFolder);
    if (modulesOf(path).stream().noneMatch(module -> module.packages().contains(RUNTIME))) {
      path.addAll(library);
    }
    rest.addFirst(OPTION + ClassPath.join(path));
    return rest;
  }

  /**
   * What {@code etc/jvm.options} grants to the class path. The JDK's modules are resolved as there.
   */
  static List<String> accessFor(List<String> options, Path workingFolder) {
    String ours =
        modulesOf(take(new ArrayList<>(options), workingFolder)).stream()
            .filter(
                module ->
                    module.packages().stream()
                        .anyMatch(name -> name.matches("org\\.jmca\\.(spi|support|runtime)")))
            .map(ModuleDescriptor::name)
            .collect(Collectors.joining(","));
    return List.of(
        "--add-modules=ALL-DEFAULT," + ours,
        "--enable-native-access=" + ours,
        "--add-exports=java.base/jdk.internal.misc=" + ours);
  }

  /**
   * Removes every module path from the options, and returns the last, which is the one that counts.
   */
  private static List<Path> take(List<String> options, Path workingFolder) {
    String text = "";
    for (int at = 0; at < options.size(); ) {
      String option = options.get(at);
      if (option.startsWith(OPTION)) {
        text = options.remove(at).substring(OPTION.length());
      } else if ((option.equals("-p") || option.equals("--module-path"))
          && at + 1 < options.size()) {
        options.remove(at);
        text = options.remove(at);
      } else {
        at++;
      }
    }
    List<Path> path = new ArrayList<>();
    for (String entry : text.isEmpty() ? new String[0] : text.split(File.pathSeparator, -1)) {
      path.add(workingFolder.resolve(entry));
    }
    return path;
  }

  private static List<ModuleDescriptor> modulesOf(List<Path> path) {
    try {
      return ModuleFinder.of(path.toArray(Path[]::new)).findAll().stream()
          .map(ModuleReference::descriptor)
          .toList();
    } catch (FindException e) {
      throw new CommandFailure(
          1,
          "the module path is bad: "
              + e.getMessage()
              + (e.getCause() == null ? "" : ": " + e.getCause().getMessage()));
    }
  }
}
