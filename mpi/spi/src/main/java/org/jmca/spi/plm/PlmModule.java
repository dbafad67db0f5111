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
  RankProcesses launch(Path jobFolder) throws IOException;

  /**
   * For a rank: starts another job, and returns without waiting for it.
   *
   * @param parentPort the name of the port at which the spawner waits. It is a secret
   * @param jobFolder the spawner's
   */
  SpawnedJob spawn(List<Program> programs, String parentPort, Path jobFolder) throws IOException;
}
