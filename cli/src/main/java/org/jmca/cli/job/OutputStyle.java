package org.jmca.cli.job;

import java.nio.file.Path;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How the ranks' output is shown and kept.
 *
 * @param folder gets {@code 1/rank.N/stdout} and {@code stderr}
 * @param filePrefix gets {@code .N.out} and {@code .N.err} appended
 */
public record OutputStyle(Set<Flag> flags, @Nullable Path folder, @Nullable Path filePrefix) {
  /** The words of {@code --output}, with dashes for underscores. */
  public enum Flag {
    TAG,
    TAG_DETAILED,
    TIMESTAMP,
    XML,
    MERGE_STDERR_TO_STDOUT,
    /** Only the files get the output. */
    NOCOPY,
    /** Bytes pass as they come, even if that mixes lines. */
    RAW
  }

  boolean has(Flag flag) {
    return flags.contains(flag);
  }
}
