package org.jmca.runtime.threads;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jmca.base.McaException;
import org.jmca.base.container.Container;
import org.jmca.base.container.ParamSources;
import org.jmca.runtime.ending.OutOfMemoryExit;
import org.jmca.support.launch.LaunchProtocol;
import org.jmca.support.launch.MpjArguments;
import org.jmca.support.launch.WrongApi;

/**
 * The JVM of {@code jmca run --threads}. Its arguments are the number of ranks, the rank that reads
 * standard input, whether to tag output, the main class, and then the program's own.
 */
public final class ThreadMain {
  private static final int OWN_ARGUMENTS = 4;

  private ThreadMain() {}

  public static void main(String[] args) throws IOException {
    int size = Integer.parseInt(args[0]);
    String mainClass = args[3].replace('/', '.');
    List<String> own = List.of(args).subList(OWN_ARGUMENTS, args.length);
    ClassLoader source = ClassLoader.getSystemClassLoader();
    if (source.getResource(mainClass.replace('.', '/') + ".class") == null) {
      end(1, "there is no class " + mainClass + " on the class path");
    }
    ParamSources sources = ParamSources.ofProcess();
    // The launcher removes it, however this JVM ends.
    Path folder = Path.of(System.getenv(LaunchProtocol.FOLDER_VARIABLE));
    Outcome outcome;
    try (RankStreams streams =
            new RankStreams(size, Integer.parseInt(args[1]), Boolean.parseBoolean(args[2]));
        Container container = Container.embedded(sources, folder)) {
      Runtime.getRuntime().addShutdownHook(new Thread(streams::close, "jmca-exit"));
      Program program =
          new Program(source, mainClass, rank -> arguments(rank, size, own), streams, false);
      ThreadJob job = new ThreadJob(container, sources, RankPlacement.alike(size, Map.of()));
      outcome = run(job, folder, program, streams);
    } catch (McaException e) {
      end(1, String.valueOf(e.getMessage()));
      return;
    }
    Failure failure = outcome.failure();
    if (failure != null) {
      end(failure.status(), report(outcome, failure));
    }
    System.exit(0);
  }

  /** With a full heap it ends the JVM there and then, as closing the container might never end. */
  private static Outcome run(ThreadJob job, Path folder, Program program, RankStreams streams)
      throws IOException {
    OutOfMemoryExit withoutMemory = new OutOfMemoryExit("the ranks");
    try {
      Outcome outcome = job.runAlone(folder, program);
      Failure failure = outcome.failure();
      if (failure != null && job.ranOutOfMemory()) {
        streams.close();
        end(failure.status(), report(outcome, failure));
      }
      return outcome;
    } catch (OutOfMemoryError | BootstrapMethodError full) {
      withoutMemory.halt(1);
      throw full;
    }
  }

  private static List<String> arguments(int rank, int size, List<String> own) {
    String device = System.getProperty(MpjArguments.DEVICE_PROPERTY);
    return device == null
        ? own
        : Stream.concat(MpjArguments.of(rank, size, device).stream(), own.stream()).toList();
  }

  private static String report(Outcome outcome, Failure failure) {
    Throwable cause = failure.cause();
    if (cause == null) {
      return outcome.describe();
    }
    String wrongApi = WrongApi.explain(cause);
    if (wrongApi != null) {
      return "rank " + failure.rank() + " cannot run. " + wrongApi;
    }
    StringWriter trace = new StringWriter();
    cause.printStackTrace(new PrintWriter(trace));
    Failure whole =
        new Failure(
            failure.rank(),
            failure.status(),
            failure.reason().replace(cause.toString(), trace.toString().strip()),
            cause);
    return new Outcome(whole, outcome.thrown(), outcome.leftBehind()).describe();
  }

  /** It halts, as a shutdown hook might wait for a rank that was left behind. */
  private static void end(int status, String report) {
    System.err.println("jmca: " + report);
    Runtime.getRuntime().halt(status);
  }
}
