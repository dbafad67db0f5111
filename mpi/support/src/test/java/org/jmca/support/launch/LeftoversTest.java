package org.jmca.support.launch;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LeftoversTest {
  @TempDir Path temp;

  @Test
  void aNotedFileGoesWithTheJobUnlessAnotherHasTakenItsPlace() throws IOException {
    Path job = Files.createDirectory(temp.resolve("job"));
    Path left = Files.createFile(temp.resolve("left"));
    Path reused = Files.createFile(temp.resolve("reused"));
    Path unnoted = Files.createFile(temp.resolve("unnoted"));
    var _ = Leftovers.note(job, left);
    var _ = Leftovers.note(job, reused);
    Leftovers.note(job, unnoted).close();
    Files.move(
        Files.createFile(temp.resolve("later")), reused, StandardCopyOption.REPLACE_EXISTING);

    JobFolders.remove(job);

    assertThat(temp.toFile().list()).containsExactlyInAnyOrder("reused", "unnoted");
  }
}
