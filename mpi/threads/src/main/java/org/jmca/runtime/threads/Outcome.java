package org.jmca.runtime.threads;

import java.util.List;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * How a job of threads ended.
 *
 * @param failure the first, or null if all went well
 * @param thrown what each rank threw, mostly because of that failure
 * @param leftBehind the ranks that made no MPI call after the failure, and may still be running
 */
public record Outcome(
    @Nullable Failure failure, SortedMap<Integer, Throwable> thrown, List<Integer> leftBehind) {

  /** The failure's reason and the ranks left behind, in a line each; empty if all went well. */
  public String describe() {
    if (failure == null) {
      return "";
    }
    if (leftBehind.isEmpty()) {
      return failure.reason();
    }
    String names = String.join(", ", leftBehind.stream().map(String::valueOf).toList());
    return failure.reason().stripTrailing()
        + (leftBehind.size() == 1 ? "\nrank %s was" : "\nranks %s were").formatted(names)
        + " still computing, and left behind";
  }
}
