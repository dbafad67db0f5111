package org.jmca.support.launch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JobFoldersTest {
  @TempDir Path tmp;

  private JobFolders open() throws IOException {
    return JobFolders.open(Map.of(JobFolders.TMPDIR_VARIABLE, tmp.toString()));
  }

  @Test
  void aFolderIsPrivateAndGoesWithItsLastHolderButWhatItLinksToStays() throws IOException {
    Path outside = Files.createFile(Files.createDirectory(tmp.resolve("outside")).resolve("kept"));
    FolderHold hold = open().enter("job");
    assertThat(Files.getPosixFilePermissions(hold.folder()))
        .isEqualTo(PosixFilePermissions.fromString("rwx------"));
    Files.createSymbolicLink(hold.folder().resolve("link"), outside.getParent());
    assertThat(open().running()).containsExactly(hold.folder());
    hold.close();
    assertThat(hold.folder()).doesNotExist();
    assertThat(outside).exists();
  }

  @Test
  void theNextJobClearsAwayDeadJobsOnly() throws IOException, InterruptedException {
    Process ended = new ProcessBuilder("true").start();
    ended.waitFor();
    Path live = open().enter("live").folder();
    Path dead = open().enter("dead").folder();
    String mark = dead.toFile().list()[0];
    Files.move(dead.resolve(mark), dead.resolve(mark.replaceAll("\\d+$", ended.pid() + "")));
    Path starting = Files.createDirectory(open().root().resolve("starting"));

    open().enter("next");
    assertThat(dead).doesNotExist();
    assertThat(live).exists();
    assertThat(starting).exists();
  }

  @Test
  void aRootThatOthersCanEnterIsRefused() throws IOException {
    Files.setPosixFilePermissions(open().root(), PosixFilePermissions.fromString("rwxrwxrwx"));
    assertThatThrownBy(this::open).hasMessageContaining(JobFolders.TMPDIR_VARIABLE);
  }
}
