package org.jmca.itests.fault;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.jmca.itests.harness.Cases;
import org.jmca.itests.harness.Launch;
import org.jmca.itests.harness.Outcome;
import org.jmca.itests.harness.Running;

/** A running job of {@link Rounds}, whose ranks a test kills. */
public final class RoundsJob implements AutoCloseable {
  public final Running running;
  private final Path stop;
  private final long[] pids;
  private final Set<Integer> killed = new TreeSet<>();

  /** {@code launch} makes the command for the program's arguments. */
  public RoundsJob(int size, Path stop, long seed, Function<Object[], Launch> launch) {
    this.stop = stop;
    this.running = launch.apply(new Object[] {stop, seed}).start();
    this.pids = new long[size];
    for (String line : running.awaitLines(Rounds.STARTED, size)) {
      String[] words = line.split(" ", -1);
      pids[Integer.parseInt(words[1])] = Long.parseLong(words[2]);
    }
  }

  static RoundsJob of(int size, Path stop, long seed, Object... options) {
    return new RoundsJob(
        size,
        stop,
        seed,
        args -> Cases.job(size, Rounds.class, args).options("--with-ft", "ulfm").options(options));
  }

  public long pid(int rank) {
    return pids[rank];
  }

  /** It may have ended by itself, if the job has been told to stop. */
  public void kill(int rank) {
    killed.add(rank);
    running.processes().stream()
        .filter(process -> process.pid() == pids[rank])
        .forEach(ProcessHandle::destroyForcibly);
  }

  public void awaitShrunk(int size) {
    running.awaitThat(
        size + " ranks in one communicator",
        () -> running.out().lines().filter((Rounds.SHRUNK + size)::equals).count() == size);
  }

  public void stop() throws IOException {
    Files.write(stop, new byte[0]);
  }

  /** Ends it, and asserts that at least so many ranks have survived and have all agreed. */
  public Outcome finish(int survivors) throws IOException {
    stop();
    Outcome outcome = running.await();
    List<String> digests =
        outcome.lines().stream().filter(line -> line.startsWith(Rounds.DIGEST)).toList();
    assertThat(digests).as("%s", outcome).hasSizeBetween(survivors, survivors + killed.size());
    assertThat(Set.copyOf(digests)).as("%s", outcome).hasSize(1);
    return outcome;
  }

  @Override
  public void close() {
    running.close();
  }
}
