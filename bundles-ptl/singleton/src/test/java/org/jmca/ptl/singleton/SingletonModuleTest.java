package org.jmca.ptl.singleton;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.jmca.spi.ptl.LauncherLink;
import org.jmca.support.launch.JobFolders;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SingletonModuleTest {
  @Test
  void aSuccessorHasTheValuesAndTheFolderGoesWithTheLink(@TempDir Path tmp) throws IOException {
    SingletonModule old = new SingletonModule(Map.of(JobFolders.TMPDIR_VARIABLE, tmp.toString()));
    old.attach(old.connect(), null);
    old.put("key", new byte[] {7});

    SingletonModule successor = new SingletonModule(Map.of());
    successor.attach(old.detach(), null);
    assertThat(successor.get(0, "key")).containsExactly(7);
    assertThat(successor.get(0, "other")).isNull();

    LauncherLink link = successor.detach();
    assertThat(link.job().folder()).isDirectory();
    link.close();
    assertThat(link.job().folder()).doesNotExist();
  }
}
