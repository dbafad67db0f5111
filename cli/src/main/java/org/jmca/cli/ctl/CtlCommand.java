package org.jmca.cli.ctl;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jmca.cli.command.Command;
import org.jmca.cli.command.CommandFailure;
import org.jmca.cli.command.Installation;
import org.jmca.cli.command.Options;
import org.jmca.runtime.control.ControlException;
import org.jmca.runtime.control.Nothing;
import org.jmca.runtime.control.ToolSocket;
import org.jmca.runtime.control.ToolVerbs;
import org.jmca.runtime.control.Topic;
import org.jmca.support.launch.JobFolders;
import org.jspecify.annotations.Nullable;

/** Asks a running job about its components, or has it change them. */
public final class CtlCommand implements Command {
  private static final int LARGEST_JAR = 60 << 20;

  /** The job has limits of its own, so this one only ends the wait for a suspended job. */
  private static final Duration LIMIT = Duration.ofMinutes(4);

  private static final Duration STATUS_LIMIT = Duration.ofSeconds(45);
  private static final Duration QUICK_ENTRY = Duration.ofSeconds(2);
  private static final String RANK_ENDED =
      "the rank that took the request has ended; jmca ctl list shows whether the job has made the change";

  private enum CtlOption implements Options.Option {
    JOB("--job --job-name NAME", "The job's name or id. Not needed if only one is running."),
    JSON("--json", "Have status print JSON, for scripts."),
    HELP("-h --help", "Show this.");

    private final String syntax;
    private final String help;

    CtlOption(String syntax, String help) {
      this.syntax = syntax;
      this.help = help;
    }

    @Override
    public String syntax() {
      return syntax;
    }

    @Override
    public String help() {
      return help;
    }
  }

  @Override
  public int run(List<String> args, Installation installation)
      throws IOException, InterruptedException {
    Options<CtlOption> options = new Options<>("jmca ctl", List.of(CtlOption.values()));
    List<String> rest = new ArrayList<>(args);
    List<String> words = new ArrayList<>();
    String job = null;
    boolean json = false;
    while (!rest.isEmpty()) {
      // A value may be a negative number.
      if (!rest.getFirst().matches("--?[a-zA-Z].*")) {
        words.add(rest.removeFirst());
        continue;
      }
      Options.Given<CtlOption> given = options.take(rest);
      if (given.option() == CtlOption.HELP) {
        System.out.print(help(options));
        return 0;
      }
      if (given.option() == CtlOption.JSON) {
        json = true;
      } else {
        job = given.value();
      }
    }
    if (words.isEmpty()) {
      System.err.print(help(options));
      return CommandFailure.USAGE;
    }
    CtlVerb verb = CtlVerb.of(words.removeFirst());
    if (words.size() != verb.operandCount()) {
      throw new CommandFailure(
          "ctl " + verb.word() + " takes " + (verb.operands.isEmpty() ? "nothing" : verb.operands));
    }
    if (json && verb != CtlVerb.STATUS) {
      throw new CommandFailure("only ctl status takes --json");
    }

    String answer =
        switch (verb) {
          case JOBS -> new Jobs(JobFolders.open(System.getenv())).table();
          case LIST -> ask(job, ToolVerbs.LIST, Nothing.NOTHING, LIMIT);
          case STATUS -> ask(job, ToolVerbs.STATUS, new ToolVerbs.StatusFormat(json), STATUS_LIMIT);
          case INSTALL -> ask(job, ToolVerbs.INSTALL, jar(words.getFirst()), LIMIT);
          case UPDATE -> ask(job, ToolVerbs.UPDATE, jar(words.getFirst()), LIMIT);
          case ROLLBACK -> ask(job, ToolVerbs.ROLLBACK, words.getFirst(), LIMIT);
          case UNINSTALL -> ask(job, ToolVerbs.UNINSTALL, words.getFirst(), LIMIT);
          case STOP -> ask(job, ToolVerbs.STOP, words.getFirst(), LIMIT);
          case START -> ask(job, ToolVerbs.START, words.getFirst(), LIMIT);
          case SET ->
              ask(
                  job,
                  ToolVerbs.SET,
                  new ToolVerbs.Write(words.getFirst(), words.getLast()),
                  LIMIT);
        };
    if (!answer.isEmpty()) {
      System.out.println(answer.stripTrailing());
    }
    return 0;
  }

  private static ToolVerbs.Jar jar(String name) throws IOException {
    Path file = Path.of(name).toAbsolutePath().normalize();
    if (!Files.isRegularFile(file)) {
      throw new CommandFailure(1, "there is no file " + name);
    }
    if (Files.size(file) > LARGEST_JAR) {
      throw new CommandFailure(1, name + " is over the limit of " + (LARGEST_JAR >> 20) + " MiB");
    }
    return new ToolVerbs.Jar(file.toString(), Files.readAllBytes(file));
  }

  /**
   * Hosts that share the job's folder each have a socket in it, and only ours opens. In a job that
   * survives failures each rank has one, and some may be dead or paused.
   */
  private static <Q> String ask(
      @Nullable String job, Topic<Q, String> verb, Q request, Duration limit)
      throws IOException, InterruptedException {
    List<ToolSocket> sockets = Jobs.find(JobFolders.open(System.getenv()), job);
    boolean changesNothing = verb.equals(ToolVerbs.LIST) || verb.equals(ToolVerbs.STATUS);
    String failure = "";
    for (Duration entry : sockets.size() > 1 ? List.of(QUICK_ENTRY, limit) : List.of(limit)) {
      for (ToolSocket socket : sockets) {
        long start = System.nanoTime();
        try {
          return socket.ask(verb, request, limit, entry);
        } catch (IOException shut) {
          failure = ControlException.reasonOf(shut);
        } catch (ControlException refused) {
          failure = ControlException.reasonOf(refused);
          boolean rankMayHaveDied =
              sockets.size() > 1
                  && refused.getCause() instanceof IOException
                  && System.nanoTime() - start < limit.toNanos();
          if (!rankMayHaveDied || !changesNothing) {
            throw new CommandFailure(1, rankMayHaveDied ? RANK_ENDED : failure);
          }
        }
      }
    }
    throw new CommandFailure(1, "the job has ended, or has no rank on this host: " + failure);
  }

  private static String help(Options<CtlOption> options) {
    StringBuilder text = new StringBuilder("Usage: jmca ctl [--job NAME] VERB\n\n");
    for (CtlVerb verb : CtlVerb.values()) {
      text.append("  %-27s %s%n".formatted(verb.word() + " " + verb.operands, verb.help));
    }
    return text.append('\n')
        .append(options.help())
        .append("\nA change returns when every rank has made it. If one refuses, none changes.\n")
        .toString();
  }
}
