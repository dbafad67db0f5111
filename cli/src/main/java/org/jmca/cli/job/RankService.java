package org.jmca.cli.job;

import java.net.ProtocolException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jmca.cli.job.LinkServer.Link;
import org.jmca.cli.job.RankState.Stage;
import org.jmca.cli.job.Verdict.Failure;
import org.jmca.support.launch.Departures;
import org.jmca.support.launch.Frame;

/** Answers the ranks' requests. */
final class RankService implements LinkServer.Handler {
  /** The most that one rank may put, keys included. */
  static final int MAX_BYTES_PER_RANK = 4 << 20;

  /** What every rank is told of its job. */
  record Identity(String id, String name, int universeSize, Path folder) {}

  private record Unanswered(Link link, int tag) {}

  private final Identity job;
  private final List<RankState> ranks;
  private final Verdict verdict;
  private final Map<Link, RankState> byLink = new HashMap<>();
  private final Map<RankState, Unanswered> inFence = new HashMap<>();
  private final List<Unanswered> aborting = new ArrayList<>();
  private final Set<RankState> departed = new HashSet<>();
  private boolean anyJoined;

  RankService(Identity job, List<RankState> ranks, Verdict verdict) {
    this.job = job;
    this.ranks = ranks;
    this.verdict = verdict;
  }

  /** Whether some rank has called Init, so that this is an MPI job. */
  boolean anyJoined() {
    return anyJoined;
  }

  /** Whether some rank waits in a fence that this one has not entered. */
  boolean isAwaited(RankState rank) {
    return !inFence.isEmpty() && !inFence.containsKey(rank) && !departed.contains(rank);
  }

  /** Its process or its link has ended. If it was free to leave, no fence waits for it any more. */
  void gone(RankState rank) {
    if (rank.stage == Stage.IN_MPI && Departures.accept(job.folder(), rank.rank)) {
      rank.stage = Stage.FINALIZED;
      departed.add(rank);
      openFenceIfFull();
    }
  }

  /** A rank that aborts stays alive until the verdict is final, so its peers have no cause to. */
  void releaseAborting() {
    for (Unanswered abort : aborting) {
      abort.link().reply(abort.tag());
    }
    aborting.clear();
  }

  @Override
  public void received(Link link, Frame frame) throws ProtocolException {
    RankState rank = byLink.get(link);
    if (rank == null) {
      join(link, frame);
      return;
    }
    switch (frame.kind()) {
      case PUT -> put(link, rank, frame);
      case GET -> {
        byte[] value = rankAt(frame.number(0)).values.get(frame.text(1));
        link.reply(frame.tag(), value == null ? new Object[0] : new Object[] {value});
      }
      case FENCE -> fence(link, rank, frame);
      case ABORT -> {
        int status = frame.number(0) & 0xff;
        verdict.consider(Failure.abort(System.nanoTime(), status, rank.report(frame.text(1))));
        rank.stage = Stage.ABORTED;
        aborting.add(new Unanswered(link, frame.tag()));
      }
      case FINISH -> {
        rank.stage = rank.stage == Stage.ABORTED ? Stage.ABORTED : Stage.FINALIZED;
        link.reply(frame.tag());
      }
      case HELLO, REPLY, REFUSAL -> throw new ProtocolException(frame.kind() + " is no request");
    }
  }

  @Override
  public void closed(Link link) {
    RankState rank = byLink.remove(link);
    if (rank != null) {
      gone(rank);
      if (rank.stage == Stage.IN_MPI) {
        rank.linkLost = System.nanoTime();
      }
    }
  }

  private void join(Link link, Frame hello) throws ProtocolException {
    RankState rank = rankAt(hello.number(2));
    if (rank.stage != Stage.BEFORE_INIT) {
      throw new ProtocolException(
          "rank " + rank.rank + " has called Init before. Each rank runs one MPI program, once");
    }
    rank.stage = Stage.IN_MPI;
    anyJoined = true;
    byLink.put(link, rank);
    link.reply(
        hello.tag(),
        job.id(),
        job.name(),
        ranks.size(),
        rank.appNumber,
        job.universeSize(),
        job.folder());
  }

  private static void put(Link link, RankState rank, Frame frame) throws ProtocolException {
    long total = rank.valueBytes + frame.bytes(0).length + frame.bytes(1).length;
    if (total > MAX_BYTES_PER_RANK) {
      link.refuse(frame.tag(), "a rank may put at most " + MAX_BYTES_PER_RANK + " bytes");
      return;
    }
    rank.valueBytes = total;
    rank.values.put(frame.text(0), frame.bytes(1));
    link.reply(frame.tag());
  }

  private void fence(Link link, RankState rank, Frame frame) {
    if (inFence.putIfAbsent(rank, new Unanswered(link, frame.tag())) != null) {
      link.refuse(frame.tag(), "rank " + rank.rank + " is in a fence already");
    } else {
      openFenceIfFull();
    }
  }

  private void openFenceIfFull() {
    inFence.keySet().removeAll(departed); // A rank's last request may be read after its exit.
    if (inFence.size() + departed.size() == ranks.size()) {
      // A reply that fails closes its link, which leads back here.
      List<Unanswered> members = List.copyOf(inFence.values());
      inFence.clear();
      for (Unanswered member : members) {
        member.link().reply(member.tag());
      }
    }
  }

  private RankState rankAt(int rank) throws ProtocolException {
    if (rank < 0 || rank >= ranks.size()) {
      throw new ProtocolException("there is no rank " + rank + " in a job of " + ranks.size());
    }
    return ranks.get(rank);
  }
}
