package org.jmca.cli.run;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jmca.cli.command.Api;
import org.jmca.cli.jvm.CompiledSource;
import org.jmca.support.launch.RawBytes;
import org.jspecify.annotations.Nullable;

/** One program of a command line, with the options that hold for it alone. */
final class Segment {
  /** 0 if the user gave no count. */
  int count;

  Path workingFolder = RawBytes.workingFolder();

  /** Whether {@code --wdir} has given the folder, which every host must then have. */
  boolean hasOwnFolder;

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
    copy.hasOwnFolder = hasOwnFolder;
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
