package org.jmca.cli.job;

import static java.util.Objects.requireNonNullElse;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jmca.cli.job.FirstFailure.Failure;
import org.jmca.cli.job.RankState.Stage;

/** Names the ranks that a job has lost and survived, each in one line. For the job's thread. */
final class LostRanks {
  private final List<RankState> ranks;
  private final JobOutput output;
  private final Set<RankState> named = new HashSet<>();
  private int firstStatus;

  LostRanks(List<RankState> ranks, JobOutput output) {
    this.ranks = ranks;
    this.output = output;
  }

  /** Only the first call for a rank counts. {@code how} completes a sentence about it. */
  void name(RankState rank, int status, String how) {
    if (named.add(rank)) {
      rank.stage = Stage.LOST;
      firstStatus = firstStatus == 0 ? Math.max(1, status) : firstStatus;
      output.note(
          "jmca: "
              + (SpawnerLink.isSpawned() ? "in a spawned job, " : "")
              + rank.report(requireNonNullElse(rank.causeOfLoss, how))
              + "; the job goes on without it");
    }
  }

  int survivors() {
    return ranks.size() - named.size();
  }

  /** The end of a job in which no rank has finalized. */
  Failure ofAll() {
    return Failure.outside(firstStatus, "no rank has survived");
  }
}
