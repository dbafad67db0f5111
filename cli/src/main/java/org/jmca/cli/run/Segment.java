package org.jmca.cli.run;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jmca.cli.command.Api;
import org.jmca.cli.command.CommandFailure;
import org.jmca.cli.jvm.CompiledSource;
import org.jmca.support.launch.RawBytes;
import org.jspecify.annotations.Nullable;

/** One program of a command line, with the options that hold for it alone. */
final class Segment {
  /** 0 if the user gave no count. */
  int count;

  Path workingFolder = RawBytes.workingFolder();

  /** As {@code --wdir} has given it, or empty. Each host with a rank must then have it. */
  String givenFolder = "";

  /** Folders to look for an executable in, before the PATH. */
  String searchPath = "";

  /** On a host that gets the classes of a source file from the launcher. */
  @Nullable CompiledSource compiled;

  @Nullable String classPath;
  boolean jar;

  /** How many of the program's words are known not to start the next segment. */
  int plainWords;

  Api api = Api.OMPI;
  final List<String> jvmOptions = new ArrayList<>();
  final Map<String, String> variables = new LinkedHashMap<>();

  /** The names that {@code -x} gives with no value, which only other hosts need. */
  final List<String> exported = new ArrayList<>();

  final HostList hosts = new HostList();

  /** The program and its arguments. */
  final List<String> words = new ArrayList<>();

  /** Whether the words alone show that the program is for our JVM. */
  boolean isJava() {
    String program = words.getFirst();
    return jar
        || classPath != null
        || program.equals("java")
        || program.endsWith(".java")
        || program.endsWith(".jar");
  }

  /** Whether the program is the java command, by any path. */
  boolean namesJava() {
    return words.getFirst().equals("java") || words.getFirst().endsWith("/java");
  }

  void requireWorkingFolder() {
    if (!givenFolder.isEmpty() && !Files.isDirectory(workingFolder)) {
      throw new CommandFailure("the working folder " + givenFolder + " does not exist");
    }
  }

  /**
   * Takes what {@code -x} does: a name, a name with its value, or the start of names and a star.
   */
  void export(String text) {
    int equals = text.indexOf('=');
    if (equals == 0 || text.isEmpty()) {
      throw new CommandFailure("-x takes NAME or NAME=VALUE, not '" + text + "'");
    }
    if (equals > 0) {
      variables.put(text.substring(0, equals), text.substring(equals + 1));
    } else {
      exported.add(text);
    }
  }

  /** Whether other hosts get this variable of the launcher. */
  boolean exports(String name) {
    return exported.stream()
        .anyMatch(
            typed ->
                typed.endsWith("*")
                    ? name.startsWith(typed.substring(0, typed.length() - 1))
                    : name.equals(typed));
  }

  /** The segment as the arguments of {@code jmca java}. */
  List<String> javaArguments() {
    List<String> arguments = new ArrayList<>(jvmOptions);
    if (api != Api.OMPI) {
      arguments.addAll(0, List.of(Api.OPTION, "mpj"));
    }
    if (classPath != null) {
      arguments.addAll(List.of("-cp", classPath));
    }
    if (jar || words.getFirst().endsWith(".jar")) {
      arguments.add("-jar");
    }
    arguments.addAll(words.subList(namesJava() ? 1 : 0, words.size()));
    return arguments;
  }

  Segment copyOfOptions() {
    Segment copy = new Segment();
    copy.count = count;
    copy.workingFolder = workingFolder;
    copy.givenFolder = givenFolder;
    copy.searchPath = searchPath;
    copy.exported.addAll(exported);
    copy.classPath = classPath;
    copy.api = api;
    copy.jvmOptions.addAll(jvmOptions);
    copy.variables.putAll(variables);
    copy.hosts.addAll(hosts);
    return copy;
  }
}
