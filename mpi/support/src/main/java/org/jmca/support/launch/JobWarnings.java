package org.jmca.support.launch;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import java.util.function.Predicate;

/** Lets the first process to have a warning give it, through a folder that its job alone uses. */
public final class JobWarnings implements Predicate<String> {
  private final Path jobFolder;

  public JobWarnings(Path jobFolder) {
    this.jobFolder = jobFolder;
  }

  @Override
  public boolean test(String warning) {
    UUID digest = UUID.nameUUIDFromBytes(warning.getBytes(StandardCharsets.UTF_8));
    try {
      Files.createFile(jobFolder.resolve("warned-" + digest));
      return true;
    } catch (FileAlreadyExistsException e) {
      return false;
    } catch (IOException e) {
      return true; // better twice than never
    }
  }
}
