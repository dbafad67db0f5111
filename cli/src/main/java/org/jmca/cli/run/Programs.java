package org.jmca.cli.run;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.jmca.cli.command.Api;
import org.jmca.cli.command.CommandFailure;
import org.jmca.cli.command.Installation;
import org.jmca.cli.jvm.CompiledSource;
import org.jmca.cli.jvm.JavaArguments;
import org.jmca.cli.jvm.JavaLauncher;
import org.jmca.cli.jvm.RankJvm;
import org.jmca.support.launch.Executables;
import org.jmca.support.launch.LaunchProtocol;
import org.jspecify.annotations.Nullable;

/** Turns a segment's program, in any of its forms, into the command that starts a rank. */
final class Programs {
  private static final int NOT_EXECUTABLE = 126;

  private final Installation installation;
  private final Segment segment;
  private final Map<String, String> environment;
  private final JavaLauncher launcher;

  /** The environment is the one that the ranks will have. */
  Programs(Installation installation, Segment segment, Map<String, String> environment) {
    this.installation = installation;
    this.segment = segment;
    this.environment = environment;
    launcher = new JavaLauncher(installation, environment, segment.workingFolder);
  }

  /** The command of each rank of a job of this size. */
  IntFunction<List<String>> commands(int size, int onThisHost) throws IOException {
    Path executable = executable();
    if (executable != null) {
      List<String> command = executableCommand(executable, new ArrayList<>(segment.words));
      return _ -> command;
    }
    RankJvm jvm = jvm(onThisHost);
    return rank -> jvm.ofRank(rank, size);
  }

  /** Whether a rank is a JVM from the start: ours, or a java that is named by its path. */
  boolean isJvm() throws IOException {
    Path executable = executable();
    return executable == null || executable.endsWith("java");
  }

  /** Null unless the program is a source file. */
  @Nullable CompiledSource compile() throws IOException {
    if (segment.words.stream().noneMatch(word -> word.endsWith(".java"))
        || !(segment.isJava() || segment.namesJava())) {
      return null;
    }
    return javaArguments().form() == JavaArguments.Form.SOURCE
        ? launcher.compile(javaArguments())
        : null;
  }

  private @Nullable Path executable() throws IOException {
    if (segment.isJava()) {
      return null;
    }
    Path executable = findExecutable(segment.words.getFirst());
    return executable != null && segment.namesJava() && !launcher.bringsOwnLibrary(javaArguments())
        ? null
        : executable;
  }

  private JavaArguments javaArguments() throws IOException {
    return JavaArguments.parse(segment.javaArguments(), segment.workingFolder);
  }

  /** A java that is named by its path, unless that is ours, or is too old to run jmca. */
  private @Nullable Path otherJava() throws IOException {
    String program = segment.words.getFirst();
    if (!program.endsWith("/java")) {
      return null;
    }
    Path java = findExecutable(program);
    if (java == null) {
      throw notFound(program);
    }
    Path real = java.toRealPath();
    Path release = real.resolveSibling("../release");
    boolean isTooOld =
        Files.isReadable(release)
            && Files.readString(release, ISO_8859_1)
                .lines()
                .anyMatch(line -> line.matches("JAVA_VERSION=\"(1?\\d|2[0-4])\\D.*"));
    return isTooOld
            || real.equals(Installation.jdkTool("java").toRealPath())
            || real.equals(installation.shim().toRealPath())
        ? null
        : java;
  }

  /** The JVM of a program that is no executable. */
  RankJvm jvm(int jvms) throws IOException {
    String program = segment.words.getFirst();
    if (!segment.isJava() && !segment.namesJava() && !launcher.findsClass(program)) {
      throw findExecutable(program) == null
          ? notFound(program)
          : new CommandFailure(
              "--threads needs a class, a jar or a source file, and not the executable " + program);
    }
    // A spawned job shares the host with at least the one that spawned it.
    int others = System.getenv(LaunchProtocol.REPORT_VARIABLE) == null ? 0 : 2;
    return launcher.jvm(javaArguments(), jvms + others, otherJava(), segment.compiled);
  }

  /** Looks where mpirun does: on the PATH, then in the working folder. Then among our own. */
  @Nullable Path findExecutable(String name) {
    List<Path> folders = new ArrayList<>();
    if (!name.contains("/") && !name.contains(File.separator)) {
      String path = environment.getOrDefault("PATH", Executables.DEFAULT_PATH);
      if (!segment.searchPath.isEmpty()) {
        path = segment.searchPath + File.pathSeparator + path;
      }
      for (String folder : path.split(File.pathSeparator, -1)) {
        folders.add(segment.workingFolder.resolve(folder));
      }
    }
    folders.addAll(List.of(segment.workingFolder, Path.of(""), installation.home().resolve("bin")));
    for (Path folder : folders) {
      Path file = folder.resolve(name).toAbsolutePath();
      if (Files.isRegularFile(file) && Files.isExecutable(file)) {
        return file;
      }
    }
    return null;
  }

  private List<String> executableCommand(Path executable, List<String> words) {
    words.set(0, executable.toString());
    if (segment.api != Api.OMPI && executable.endsWith("java")) {
      throw new CommandFailure(
          "--api does not change a program that brings its own jmca. Write a plain java instead of "
              + executable
              + ".");
    }
    if (!segment.jvmOptions.isEmpty()) {
      boolean ourJava = words.size() > 1 && words.get(1).equals("java");
      if (!executable.endsWith("java") && !(executable.endsWith("jmca") && ourJava)) {
        throw new CommandFailure(
            "JVM options such as "
                + segment.jvmOptions.getFirst()
                + " cannot reach a JVM that "
                + executable
                + " starts. Pass them as -x JDK_JAVA_OPTIONS=...");
      }
      words.addAll(executable.endsWith("java") ? 1 : 2, segment.jvmOptions);
    }
    return words;
  }

  private CommandFailure notFound(String program) {
    if (Files.isRegularFile(segment.workingFolder.resolve(program))) {
      return new CommandFailure(
          NOT_EXECUTABLE, program + " is not executable, and is neither a .java nor a .jar file");
    }
    return new CommandFailure(
        JavaLauncher.NOT_FOUND,
        "cannot find the program "
            + program
            + " on the PATH or in "
            + segment.workingFolder
            + ". For a class, give -cp PATH before it.");
  }
}
