package org.jmca.runtime.threads;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jmca.base.container.Container;
import org.jmca.base.container.ParamSources;

/**
 * Runs a program's ranks as threads of this JVM, so that one debugger sees them all.
 *
 * {@snippet :
 * void main() throws Exception {
 *   Ranks.run(4, Ring.class);
 * }
 * }
 */
public final class Ranks {
  /** A job has failed. The cause is what the first rank to fail threw, if it threw. */
  public static final class JobFailedException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final int status;

    private JobFailedException(String message, Failure failure) {
      super(message, failure.cause());
      this.status = failure.status();
    }

    /** What {@code jmca run} would exit with. */
    public int status() {
      return status;
    }
  }

  private Ranks() {}

  /**
   * Calls the class's {@code main} on so many ranks, each with its own statics, and returns when
   * all have ended. Parameters are read from system properties such as {@code jmca.btl}, the
   * environment and the files. Until then the job has the JVM's standard streams, so jobs run one
   * at a time.
   *
   * @throws JobFailedException if a rank throws, aborts or exits with a status other than 0
   */
  public static void run(int ranks, Class<?> main, String... args) {
    run(ranks, false, main, args);
  }

  /** As {@link #run}, with its rank at the start of each line that the program prints. */
  public static void runTagged(int ranks, Class<?> main, String... args) {
    run(ranks, true, main, args);
  }

  private static void run(int ranks, boolean tagged, Class<?> main, String[] args) {
    if (main.getClassLoader() instanceof RankLoader) {
      throw new IllegalStateException(
          "a rank called Ranks.run; call it from another class than " + main.getName());
    }
    List<RankPlacement> placements = RankPlacement.alike(ranks, Map.of());
    ParamSources sources = ParamSources.ofProcess();
    ClassLoader source = Objects.requireNonNull(main.getClassLoader());
    Outcome outcome;
    synchronized (Ranks.class) {
      try (RankStreams streams = new RankStreams(ranks, 0, tagged);
          Container container = ThreadJob.newContainer(sources)) {
        outcome =
            new ThreadJob(container, sources, placements)
                .run(new Program(source, main.getName(), _ -> List.of(args), streams, true), null);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    Failure failure = outcome.failure();
    if (failure != null) {
      throw new JobFailedException(outcome.describe(), failure);
    }
  }
}
