package org.jmca.cli;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.InvalidPathException;
import java.util.ArrayList;
import java.util.List;
import org.jmca.base.McaException;
import org.jmca.base.util.ResourceShortages;
import org.jmca.cli.bench.BenchCommand;
import org.jmca.cli.command.Command;
import org.jmca.cli.command.CommandFailure;
import org.jmca.cli.command.Installation;
import org.jmca.cli.command.Options;
import org.jmca.cli.ctl.CtlCommand;
import org.jmca.cli.helper.HelperCommand;
import org.jmca.cli.info.InfoCommand;
import org.jmca.cli.job.SpawnerLink;
import org.jmca.cli.jvm.ClasspathCommand;
import org.jmca.cli.jvm.JavaCommand;
import org.jmca.cli.jvm.JavacCommand;
import org.jmca.cli.run.MpjRunCommand;
import org.jmca.cli.run.RunCommand;
import org.jmca.support.launch.RawBytes;

/** The jmca command. */
public final class Main {
  private record Verb(String name, Command command, String summary) {}

  private static final List<Verb> VERBS =
      List.of(
          new Verb("run", new RunCommand(), "Start a job, as mpirun does."),
          new Verb("mpjrun", new MpjRunCommand(), "Start a job with MPJ Express's options."),
          new Verb("java", new JavaCommand(), "Run one JVM with the library."),
          new Verb("javac", new JavacCommand(), "Compile against the library."),
          new Verb("info", new InfoCommand(), "Show the components and the parameters."),
          new Verb("ctl", new CtlCommand(), "Change the components of a running job."),
          new Verb("bench", new BenchCommand(), "Measure latency, bandwidth and collectives."),
          new Verb("classpath", new ClasspathCommand(), "Print the library's class path."));

  private Main() {}

  public static void main(String[] args) throws InterruptedException {
    int status;
    try {
      status = run(RawBytes.restore(List.of(args)));
    } catch (CommandFailure | McaException e) {
      if (!SpawnerLink.handOver(String.valueOf(e.getMessage()))) {
        System.err.println("jmca: " + e.getMessage());
      }
      status = e instanceof CommandFailure failure ? failure.status() : CommandFailure.USAGE;
    } catch (InvalidPathException e) {
      System.err.println(
          "jmca: Java cannot name the file " + e.getInput() + " in this locale: " + e.getReason());
      status = 1;
    } catch (IOException e) {
      // The message of a file's error is often only its path.
      Object message = e instanceof FileSystemException ? e : e.getMessage();
      String shortage = ResourceShortages.ofDescriptors(e);
      System.err.println("jmca: " + (shortage != null ? shortage : message));
      status = 1;
    } catch (RuntimeException | LinkageError | InternalError e) {
      // The JDK opens files when a class is first used, and fails in any of these ways.
      String shortage = ResourceShortages.ofDescriptors(e);
      if (shortage == null) {
        throw e;
      }
      System.err.println("jmca: " + shortage);
      status = 1;
    }
    System.out.flush();
    // System.exit would first set up logging, which takes longer than the rest of some commands.
    Runtime.getRuntime().halt(status);
  }

  private static int run(List<String> args) throws IOException, InterruptedException {
    if (args.isEmpty()) {
      System.err.print(help());
      return CommandFailure.USAGE;
    }
    String word = args.getFirst();
    if (word.equals("help") && args.size() > 1) {
      return run(List.of(args.get(1), "--help"));
    }
    if (word.equals("help") || Options.isHelp(word)) {
      System.out.print(help());
      return 0;
    }
    if (word.equals("--version") || word.equals("-V")) {
      System.out.println("jmca " + Installation.locate().version());
      return 0;
    }
    if (word.equals("helper")) {
      return new HelperCommand().run(args, Installation.locate());
    }
    List<String> names = new ArrayList<>();
    for (Verb verb : VERBS) {
      if (verb.name().equals(word)) {
        return verb.command().run(args.subList(1, args.size()), Installation.locate());
      }
      names.add(verb.name());
    }
    throw new CommandFailure(
        "there is no command '" + word + "'. The commands are " + String.join(", ", names) + ".");
  }

  private static String help() {
    StringBuilder text = new StringBuilder("Usage: jmca COMMAND [arguments]\n\n");
    for (Verb verb : VERBS) {
      text.append("  %-10s %s%n".formatted(verb.name(), verb.summary()));
    }
    return text.append("\njmca COMMAND --help tells more. jmca --version prints the version.\n")
        .toString();
  }
}
