package org.jmca.cli.job;

import static java.util.Objects.requireNonNullElse;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jmca.cli.job.FirstFailure.Failure;
import org.jmca.cli.job.RankState.Stage;

/**
 * Judges how each rank ends: well, as the job's failure, or as a loss that the job survives. For
 * the job's thread.
 */
final class RankExits {
  /** How long a process may outlive its link before we stop waiting for its status. */
  private static final long LINKLESS_NANOS = 1_000_000_000L;

  /** The same in a job that goes on, where the news of a lost host is worth the wait. */
  private static final long HOSTLESS_NANOS = 5_000_000_000L;

  private final List<RankState> ranks;
  private final RankService service;
  private final FirstFailure firstFailure;
  private final JobOutput output;
  private final Set<RankState> named = new HashSet<>();
  private int firstStatus;

  RankExits(
      List<RankState> ranks, RankService service, FirstFailure firstFailure, JobOutput output) {
    this.ranks = ranks;
    this.service = service;
    this.firstFailure = firstFailure;
    this.output = output;
  }

  /** Finds the failures that no single event shows: a rank is gone that others still need. */
  void noticeDeserters() {
    long now = System.nanoTime();
    for (RankState rank : ranks) {
      if (rank.exited && rank.stage == Stage.BEFORE_INIT && service.anyJoined()) {
        fail(rank, now, 1, "exited without calling Init, which other ranks have called");
      } else if (rank.exited && service.isAwaited(rank)) {
        fail(rank, now, 1, "exited while other ranks were waiting for it");
      } else if (rank.linkLost != null && !rank.exited && now - rank.linkLost > LINKLESS_NANOS) {
        service.declareLost(rank);
        if (rank.stage != Stage.LOST) {
          fail(rank, rank.linkLost, 1, "left the job without calling Finalize");
        } else if (!rank.isRemote() || now - rank.linkLost > HOSTLESS_NANOS) {
          name(rank, 1, "left the job without calling Finalize");
        }
      }
    }
  }

  void exited(RankState rank, int status, long time) {
    rank.exited = true;
    service.gone(rank);
    String how = Signals.describeExit(status);
    boolean killed = Signals.hasKilled(status);
    long when = rank.linkLost == null ? time : Math.min(time, rank.linkLost);
    if (rank.appNumber == JobPlan.ALL_RANKS && status > 0 && status <= Signals.STATUS_BASE) {
      firstFailure.consider(Failure.outside(status, ""));
    } else if (rank.stage == Stage.LOST
        || (diesAfterFinalize(rank, killed) && !firstFailure.hasFailure())) {
      name(rank, status, killed ? how : how + " without calling Finalize");
    } else if (rank.stage == Stage.IN_MPI) {
      fail(rank, when, status == 0 ? 1 : status, killed ? how : how + " without calling Finalize");
    } else if (status != 0 && rank.stage == Stage.BEFORE_INIT) {
      fail(rank, when, status, how);
    } else if (status != 0 && rank.stage == Stage.FINALIZED) {
      firstFailure.consider(
          Failure.afterFinalize(rank.rank, status, rank.report(how + " after Finalize")));
    }
  }

  private boolean diesAfterFinalize(RankState rank, boolean killed) {
    return service.survives()
        && rank.stage == Stage.FINALIZED
        && (killed || rank.causeOfLoss != null);
  }

  void hostLost(List<Integer> onHost, int status, String report) {
    if (!service.survives()) {
      firstFailure.consider(Failure.outside(status, report));
      return;
    }
    for (int index : onHost) {
      RankState rank = ranks.get(index);
      rank.causeOfLoss = "is gone: " + report;
      service.declareLost(rank);
    }
  }

  private void fail(RankState rank, long time, int status, String what) {
    firstFailure.consider(Failure.death(time, status, rank.report(what)));
  }

  /** Only the first call for a rank counts. {@code how} completes a sentence about it. */
  private void name(RankState rank, int status, String how) {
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
  Failure lossOfAll() {
    return Failure.outside(firstStatus, "no rank has survived");
  }
}
