package org.jmca.cli.jvm;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jmca.cli.command.Api;
import org.jmca.cli.command.Command;
import org.jmca.cli.command.Installation;
import org.jmca.cli.command.Options;
import org.jmca.support.launch.ShellWords;

/** {@code jmca javac}, which is also {@code mpijavac}. */
public final class JavacCommand implements Command {
  private static final String HELP =
      """
      Usage: jmca javac [--showme] [--api mpj] [javac arguments]

      Runs javac with the library in front of the class path, and the OSGi API behind it.
      mpijavac is the same command.

        --showme   Print the javac command instead of running it.
        --api mpj  Compile against the API of MPJ Express.
      """;

  @Override
  public int run(List<String> args, Installation installation) throws IOException {
    if (args.isEmpty() || Options.isHelp(args.getFirst())) {
      System.out.print(HELP);
      return args.isEmpty() ? 2 : 0;
    }
    String userPath = System.getenv().getOrDefault("CLASSPATH", ".");
    List<String> passed = new ArrayList<>();
    boolean show = false;
    List<String> words = new ArrayList<>(args);
    while (!words.isEmpty()) {
      String word = words.removeFirst();
      if (word.startsWith("@")) {
        words.addAll(0, JavaArguments.fromFile(Path.of(word.substring(1))));
      } else if (ClassPath.OPTIONS.contains(word) && !words.isEmpty()) {
        userPath = words.removeFirst();
      } else if (word.startsWith(ClassPath.JOINED_OPTION)) {
        userPath = word.substring(ClassPath.JOINED_OPTION.length());
      } else if (word.equals("--showme") || word.equals("-showme")) {
        show = true;
      } else if (!word.startsWith("-J")) { // Those are for a JVM that has started already.
        passed.add(word);
      }
    }
    List<Path> classPath = new ArrayList<>(installation.libraries(Api.take(passed)));
    if (passed.stream()
        .anyMatch(
            word -> word.endsWith("module-info.java") || word.startsWith("--module-source-path"))) {
      passed = ModulePath.withLibrary(passed, classPath, Path.of(""));
    }
    classPath.addAll(ClassPath.expand(userPath, Path.of(".")));
    classPath.add(installation.osgiApi());
    passed.addAll(0, List.of("-cp", ClassPath.join(classPath)));
    if (show) {
      passed.addFirst(Installation.jdkTool("javac").toString());
      System.out.println(ShellWords.join(passed));
      return 0;
    }
    return SourceCompiler.javac().run(null, null, null, passed.toArray(new String[0]));
  }
}
