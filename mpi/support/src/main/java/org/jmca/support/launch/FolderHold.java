package org.jmca.support.launch;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * This process's hold on a job's folder. The last hold to close removes the folder.
 *
 * @param lock what shows that this process lives, where its id does not
 */
public record FolderHold(Path folder, @Nullable Closeable lock) implements Closeable {
  /** For a folder that another process keeps. */
  FolderHold(Path folder) {
    this(folder, null);
  }

  @Override
  public void close() throws IOException {
    try (lock) {
      JobFolders.leave(folder);
    }
  }
}
