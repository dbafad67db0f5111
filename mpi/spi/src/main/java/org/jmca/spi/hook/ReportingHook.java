package org.jmca.spi.hook;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/** A hook that also makes the page of {@code jmca run --report}, in the launcher. */
public interface ReportingHook extends HookComponent {
  /**
   * A job whose ranks have ended.
   *
   * @param folder still holds what the ranks' modules have left in it
   * @param failure what the launcher has said of its end, if anything
   */
  record EndedJob(String name, String command, int size, int status, String failure, Path folder) {}

  /** The page, or nothing if no rank has left any figures. */
  Optional<String> page(EndedJob job) throws IOException;
}
