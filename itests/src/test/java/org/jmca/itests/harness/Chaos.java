package org.jmca.itests.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jmca.runtime.control.ControlException;
import org.jmca.runtime.control.ToolSocket;
import org.jmca.runtime.control.ToolVerbs;
import org.junit.jupiter.api.DynamicTest;

/** What the tests that kill at random share. */
public final class Chaos {
  /** One job. */
  public interface Run {
    void run(int seed, Random random) throws Exception;
  }

  private Chaos() {}

  /**
   * The properties {@code chaos.runs} and {@code chaos.seed} choose the runs. Each has the next
   * seed, so that one can be repeated alone.
   */
  public static Stream<DynamicTest> runs(Run job) {
    int first = Integer.getInteger("chaos.seed", 1);
    return IntStream.range(first, first + Integer.getInteger("chaos.runs", 200))
        .mapToObj(
            seed ->
                DynamicTest.dynamicTest(
                    "seed " + seed, () -> job.run(seed, new Random(seed * 0x9E3779B97F4A7C15L))));
  }

  /** Returns after one update, and goes on through whichever rank lets it in, until none does. */
  public static void swapWithoutPause(Running job, String component) throws Exception {
    List<ToolSocket> entrances = job.toolSockets();
    Path file = Distribution.component(component);
    ToolVerbs.Jar jar = new ToolVerbs.Jar(file.getFileName().toString(), Files.readAllBytes(file));
    var _ = entrances.getFirst().ask(ToolVerbs.UPDATE, jar, Duration.ofMinutes(1));
    Thread.ofPlatform()
        .daemon()
        .start(
            () -> {
              for (ToolSocket entrance : entrances) {
                try {
                  while (true) {
                    var _ = entrance.ask(ToolVerbs.UPDATE, jar, Duration.ofMinutes(1));
                  }
                } catch (IOException | ControlException _) {
                  // That rank has died, or the job is ending.
                }
              }
            });
  }
}
