package org.jmca.support.launch;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;

/** This process's hold on a job's folder. The last hold to close removes the folder. */
public record FolderHold(Path folder) implements Closeable {
  @Override
  public void close() throws IOException {
    JobFolders.leave(folder);
  }
}
