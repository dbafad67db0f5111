package org.jmca.cli.job;

import static java.util.Objects.requireNonNull;

import java.net.ProtocolException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jmca.cli.job.FirstFailure.Failure;
import org.jmca.cli.job.LinkServer.Link;
import org.jmca.cli.job.RankState.Stage;
import org.jmca.support.launch.FinalizedExits;
import org.jmca.support.launch.LaunchMessage;
import org.jmca.support.launch.LaunchMessage.Abort;
import org.jmca.support.launch.LaunchMessage.Done;
import org.jmca.support.launch.LaunchMessage.Expel;
import org.jmca.support.launch.LaunchMessage.Fence;
import org.jmca.support.launch.LaunchMessage.Finish;
import org.jmca.support.launch.LaunchMessage.Get;
import org.jmca.support.launch.LaunchMessage.Lost;
import org.jmca.support.launch.LaunchMessage.Put;
import org.jmca.support.launch.LaunchMessage.Refusal;
import org.jmca.support.launch.LaunchMessage.Survive;
import org.jmca.support.launch.LaunchMessage.Value;
import org.jmca.support.launch.LaunchMessage.Welcome;
import org.jmca.support.launch.TaggedMessage;
import org.jspecify.annotations.Nullable;

/** Answers the ranks' requests. */
final class RankService implements LinkServer.Handler {
  /** The most that one rank may put, keys included. */
  static final int MAX_BYTES_PER_RANK = 4 << 20;

  /** What every rank is told of its job. */
  record Identity(String id, String name, int universeSize, Path folder) {}

  private record Unanswered(Link link, int tag) {}

  private final Identity job;
  private final List<RankState> ranks;
  private final FirstFailure firstFailure;
  private final Map<Link, RankState> byLink = new HashMap<>();
  private final Map<RankState, Unanswered> inFence = new HashMap<>();
  private final List<Unanswered> aborting = new ArrayList<>();
  private final Set<RankState> departed = new HashSet<>();
  private final BrokenLinks brokenLinks = new BrokenLinks();
  private final @Nullable OtherHosts otherHosts;
  private boolean anyJoined;
  private boolean survivesAfterFence;
  private boolean survives;

  RankService(
      Identity job,
      List<RankState> ranks,
      FirstFailure firstFailure,
      @Nullable OtherHosts otherHosts) {
    this.job = job;
    this.ranks = ranks;
    this.firstFailure = firstFailure;
    this.otherHosts = otherHosts;
  }

  /** Whether some rank has called Init, so that this is an MPI job. */
  boolean anyJoined() {
    return anyJoined;
  }

  /** Whether the job goes on when a rank dies: all have asked for that, at the end of Init. */
  boolean survives() {
    return survives;
  }

  /** In such a job, unless it is ending: tells every rank that this one is dead, itself too. */
  void declareLost(RankState rank) {
    if (survives && rank.stage == Stage.IN_MPI && !firstFailure.hasFailure()) {
      rank.stage = Stage.LOST;
      departed.add(rank);
      // A reply that fails closes its link, which leads back here.
      for (Link link : List.copyOf(byLink.keySet())) {
        link.reply(0, new Lost(rank.rank));
      }
      openFenceIfFull();
    }
  }

  /** Kills ranks until all that are left can reach each other, as far as they have told. */
  void expelUnreachable() {
    for (BrokenLinks.Culprit culprit : brokenLinks.settle(System.nanoTime())) {
      RankState rank = culprit.rank();
      declareLost(rank);
      if (rank.stage == Stage.LOST) {
        rank.causeOfLoss = "was cut off: " + culprit.reason();
        rank.kill();
      }
    }
  }

  /** Whether some rank waits in a fence that this one has not entered. */
  boolean isAwaited(RankState rank) {
    return !inFence.isEmpty() && !inFence.containsKey(rank) && !departed.contains(rank);
  }

  /** Its process or its link has ended. If it was free to leave, no fence waits for it any more. */
  void gone(RankState rank) {
    if (rank.stage == Stage.IN_MPI && FinalizedExits.accept(job.folder(), rank.rank)) {
      rank.stage = Stage.FINALIZED;
      departed.add(rank);
      if (otherHosts != null) {
        otherHosts.hasLeft(rank.rank);
      }
      openFenceIfFull();
    }
    declareLost(rank);
  }

  /** A rank that aborts stays alive until the verdict is final, so its peers have no cause to. */
  void releaseAborting() {
    for (Unanswered abort : aborting) {
      abort.link().reply(abort.tag(), new Done());
    }
    aborting.clear();
  }

  @Override
  @SuppressWarnings("IfChainToSwitch") // A pattern switch would make a class at every job's start.
  public void received(Link link, TaggedMessage request) throws ProtocolException {
    RankState rank = requireNonNull(byLink.get(link));
    int tag = request.tag();
    LaunchMessage message = request.message();
    if (rank.stage == Stage.LOST) {
      return; // It has been told, and ends.
    } else if (message instanceof Put put) {
      link.reply(tag, put(rank, put));
    } else if (message instanceof Get get) {
      byte[] value = rankAt(get.rank()).values.get(get.key());
      link.reply(tag, value == null ? new Done() : new Value(value));
    } else if (message instanceof Expel expel) {
      link.reply(tag, new Done());
      brokenLinks.add(rank, rankAt(expel.rank()), expel.reason(), System.nanoTime());
    } else if (message instanceof Fence || message instanceof Survive) {
      survivesAfterFence = message instanceof Survive;
      fence(link, rank, tag);
    } else if (message instanceof Abort abort) {
      firstFailure.consider(
          Failure.abort(System.nanoTime(), abort.status() & 0xff, rank.report(abort.report())));
      rank.stage = Stage.ABORTED;
      aborting.add(new Unanswered(link, tag));
    } else if (message instanceof Finish) {
      rank.stage = rank.stage == Stage.ABORTED ? Stage.ABORTED : Stage.FINALIZED;
      link.reply(tag, new Done());
    } else {
      throw new ProtocolException(message.getClass().getSimpleName() + " is no request");
    }
  }

  @Override
  public void closed(Link link) {
    RankState rank = byLink.remove(link);
    if (rank != null) {
      gone(rank);
      if (rank.stage == Stage.IN_MPI || rank.stage == Stage.LOST) {
        rank.linkLost = System.nanoTime();
      }
    }
  }

  @Override
  public void joined(Link link, int index) throws ProtocolException {
    RankState rank = rankAt(index);
    if (rank.stage != Stage.BEFORE_INIT) {
      throw new ProtocolException(
          "rank " + rank.rank + " has called Init before. Each rank runs one MPI program, once");
    }
    rank.stage = Stage.IN_MPI;
    anyJoined = true;
    byLink.put(link, rank);
    link.reply(
        0,
        new Welcome(
            job.id(),
            job.name(),
            ranks.size(),
            rank.appNumber,
            job.universeSize(),
            rank.place == null ? job.folder().toString() : rank.place.folder(),
            rank.place == null ? List.of() : rank.place.ranks()));
  }

  private static LaunchMessage put(RankState rank, Put put) {
    long total = rank.valueBytes + put.key().length() + put.value().length;
    if (total > MAX_BYTES_PER_RANK) {
      return new Refusal("a rank may put at most " + MAX_BYTES_PER_RANK + " bytes");
    }
    rank.valueBytes = total;
    rank.values.put(put.key(), put.value());
    return new Done();
  }

  private void fence(Link link, RankState rank, int tag) {
    if (inFence.putIfAbsent(rank, new Unanswered(link, tag)) != null) {
      link.reply(tag, new Refusal("rank " + rank.rank + " is in a fence already"));
    } else {
      openFenceIfFull();
    }
  }

  private void openFenceIfFull() {
    inFence.keySet().removeAll(departed); // A rank's last request may be read after its exit.
    if (inFence.size() + departed.size() == ranks.size()) {
      // A reply that fails closes its link, which leads back here.
      List<Unanswered> members = List.copyOf(inFence.values());
      if (survivesAfterFence && otherHosts != null) {
        otherHosts.goOn();
      }
      survives |= survivesAfterFence;
      inFence.clear();
      for (Unanswered member : members) {
        member.link().reply(member.tag(), new Done());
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
