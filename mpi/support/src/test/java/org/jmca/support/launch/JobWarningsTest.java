package org.jmca.support.launch;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JobWarningsTest {
  @Test
  void processesOfOneJobShareAWarning(@TempDir Path folder) {
    assertThat(List.of("a", "b", "a"))
        .map(text -> new JobWarnings(folder).test(text))
        .containsExactly(true, true, false);
  }
}
