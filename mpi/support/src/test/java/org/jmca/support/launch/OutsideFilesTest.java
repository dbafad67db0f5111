package org.jmca.support.launch;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OutsideFilesTest {
  @TempDir Path temp;

  @Test
  void aNotedFileGoesWithTheJobUnlessAnotherHasTakenItsPlace() throws IOException {
    Path job = Files.createDirectory(temp.resolve("job"));
    Path left = Files.createFile(temp.resolve("left"));
    Path reused = Files.createFile(temp.resolve("reused"));
    Path unnoted = Files.createFile(temp.resolve("unnoted"));
    var _ = OutsideFiles.note(job, left);
    var _ = OutsideFiles.note(job, reused);
    OutsideFiles.note(job, unnoted).close();
    var _ = OutsideFiles.expect(job, temp.resolve("expected"));
    Files.createFile(temp.resolve("expected"));
    Files.move(
        Files.createFile(temp.resolve("later")), reused, StandardCopyOption.REPLACE_EXISTING);

    JobFolders.remove(job);

    assertThat(temp.toFile().list()).containsExactlyInAnyOrder("reused", "unnoted");
  }
}
