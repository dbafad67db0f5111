package org.jmca.runtime;

import java.util.Map;
import org.jmca.base.container.Container;
import org.jmca.base.container.ParamSources;
import org.jspecify.annotations.Nullable;

/**
 * Where a rank lives.
 *
 * @param container holds the components; if null, the rank boots a Felix of its own
 * @param launcher what a launcher inside this JVM gives to its ptl
 * @param ownsJvm whether a failure of the job may end this JVM
 */
public record RankOptions(
    @Nullable Container container,
    ParamSources sources,
    Map<String, String> environment,
    @Nullable Object launcher,
    boolean ownsJvm) {

  /** The one rank of this process, as under {@code jmca run} or a plain {@code java}. */
  public static RankOptions ofProcess() {
    return new RankOptions(null, ParamSources.ofProcess(), System.getenv(), null, true);
  }
}
