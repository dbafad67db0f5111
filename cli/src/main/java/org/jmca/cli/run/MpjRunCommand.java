package org.jmca.cli.run;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jmca.cli.command.Api;
import org.jmca.cli.command.Command;
import org.jmca.cli.command.CommandFailure;
import org.jmca.cli.command.Installation;
import org.jmca.cli.command.Options;

/** {@code jmca mpjrun}, which is also {@code mpjrun.sh}: MPJ Express's options, for jmca run. */
public final class MpjRunCommand implements Command {
  private static final String HELP =
      """
      Usage: mpjrun.sh [options] [JVM options] (Main | -jar app.jar | File.java) [arguments]
      Starts a program that is written for MPJ Express, as jmca run --api mpj does.
        -np N                 Start N ranks. The default is 1.
        -dev DEVICE           multicore, the default, makes the ranks threads of one JVM.
                              niodev, hybdev, mxdev and native make them processes.
        -cp PATH              The program's class path.
        -wdir FOLDER          The ranks' working folder.
        -machinesfile FILE    Hosts for processes, in turn. The default is ./machines, if it exists.
      """;

  private static final String MULTICORE = "multicore";
  private static final String MACHINES = "machines";
  private static final List<String> DEVICES =
      List.of(MULTICORE, "niodev", "hybdev", "mxdev", "native");

  /**
   * MPJ Express takes these wherever they stand. Those that we do not read speak to its daemons.
   */
  private static final Set<String> WITH_VALUE =
      Set.of(
          "-np",
          "-dev",
          "-cp",
          "-classpath",
          "-jar",
          "-wdir",
          "-machinesfile",
          "-dport",
          "-psl",
          "-mxboardnum");

  @Override
  public int run(List<String> args, Installation installation)
      throws IOException, InterruptedException {
    if (args.isEmpty() || Options.isHelp(args.getFirst())) {
      (args.isEmpty() ? System.err : System.out).print(HELP);
      return args.isEmpty() ? CommandFailure.USAGE : 0;
    }
    return new RunCommand().run(translate(args), installation);
  }

  static List<String> translate(List<String> args) {
    Map<String, String> given = new HashMap<>();
    List<String> java = new ArrayList<>();
    List<String> words = new ArrayList<>(args);
    while (!words.isEmpty()) {
      String word = words.removeFirst();
      if (!WITH_VALUE.contains(word)) {
        if (!word.equals("-src")) { // Copies the program to other hosts.
          java.add(word);
        }
      } else if (words.isEmpty()) {
        throw new CommandFailure(word + " needs a value");
      } else if (word.equals("-jar")) {
        java.addAll(List.of(word, words.removeFirst()));
      } else {
        given.put(word.equals("-classpath") ? "-cp" : word, words.removeFirst());
      }
    }
    String device = given.getOrDefault("-dev", MULTICORE).toLowerCase(Locale.ROOT);
    if (!DEVICES.contains(device)) {
      throw new CommandFailure(
          "-dev takes one of " + String.join(", ", DEVICES) + ", not '" + device + "'");
    }
    if (java.isEmpty()) {
      throw new CommandFailure("no program to run. mpjrun.sh --help shows how to give one.");
    }
    List<String> run =
        new ArrayList<>(List.of(Api.OPTION, "mpj", "-np", given.getOrDefault("-np", "1")));
    if (device.equals(MULTICORE)) {
      run.add("--threads");
    } else if (given.containsKey("-machinesfile") || Files.isRegularFile(Path.of(MACHINES))) {
      run.addAll(
          List.of("--hostfile", given.getOrDefault("-machinesfile", MACHINES), "--map-by", "seq"));
    }
    if (given.containsKey("-wdir")) {
      run.addAll(List.of("--wdir", given.get("-wdir")));
    }
    String classPath = given.getOrDefault("-cp", System.getenv().getOrDefault("CLASSPATH", "."));
    markBareJar(java);
    // A lone colon is an argument here, and starts no second program.
    run.addAll(
        List.of(
            "-cp",
            classPath + File.pathSeparator + ".",
            "--program-words",
            Integer.toString(1 + java.size()),
            "java"));
    run.addAll(java);
    return run;
  }

  /** MPJ Express runs a jar that stands where the main class would. */
  private static void markBareJar(List<String> java) {
    for (int at = 0; at < java.size() && !java.get(at).equals("-jar"); at++) {
      if (!java.get(at).startsWith("-")) {
        if (java.get(at).endsWith(".jar")) {
          java.add(at, "-jar");
        }
        return;
      }
    }
  }
}
