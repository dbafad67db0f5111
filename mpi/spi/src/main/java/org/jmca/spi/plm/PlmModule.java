package org.jmca.spi.plm;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** One way to start processes. The package's description has the contract. */
public interface PlmModule {
  /**
   * For {@code jmca run}: gets ready to start a job's ranks.
   *
   * @param jobFolder for the module to remove if the launcher is killed
   */
  default RankProcesses launch(Path jobFolder) throws IOException {
    throw new IOException("the plm starts processes on other hosts only");
  }

  /**
   * For {@code jmca run}: starts a command on another host, and returns without waiting for it. The
   * result's standard input and output are the command's, byte for byte, though other text may come
   * before its output. If it ends early, the last line of its standard error says why.
   */
  default Process startOn(RemoteHost host, List<String> words) throws IOException {
    throw new IOException("the plm starts processes on this machine only");
  }

  /**
   * For a rank: starts another job, and returns without waiting for it.
   *
   * @param parentPort the name of the port at which the spawner waits. It is a secret
   * @param jobFolder the spawner's
   */
  default SpawnedJob spawn(List<Program> programs, String parentPort, Path jobFolder)
      throws IOException {
    throw new IOException("the plm cannot spawn");
  }
}
