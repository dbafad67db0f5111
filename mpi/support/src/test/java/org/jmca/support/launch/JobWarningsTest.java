package org.jmca.support.launch;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class JobWarningsTest {
  @TempDir private Path folder;
  private final List<String> given = new ArrayList<>();

  @Test
  void processesOfOneJobShareAWarning() {
    List.of("a", "b", "a").forEach(this::warn);
    assertThat(given).containsExactly("a", "b");
  }

  @Test
  void anInterruptedThreadChangesNothing() {
    Thread.currentThread().interrupt();
    List.of("a", "a").forEach(this::warn);
    assertThat(Thread.interrupted()).isTrue();
    assertThat(given).containsExactly("a");
  }

  @Test
  void aClaimHoldsUntilItsProcessIsKilled() throws Exception {
    Process claimant =
        new ProcessBuilder(
                ProcessHandle.current().info().command().orElseThrow(),
                "-cp",
                System.getProperty("java.class.path"),
                Claimant.class.getName(),
                folder.toString())
            .start();
    try {
      assertThat(claimant.inputReader().readLine()).isEqualTo("claimed");
      warn("a");
      assertThat(given).isEmpty();
    } finally {
      claimant.destroyForcibly().waitFor();
    }
    warn("a");
    assertThat(given).containsExactly("a");
  }

  private void warn(String text) {
    new JobWarnings(folder).once(text, () -> given.add(text));
  }

  /** Never gets as far as giving its warning. */
  static final class Claimant {
    private Claimant() {}

    public static void main(String[] args) {
      new JobWarnings(Path.of(args[0]))
          .once(
              "a",
              () -> {
                System.out.println("claimed");
                var _ = IO.readln();
              });
    }
  }
}
