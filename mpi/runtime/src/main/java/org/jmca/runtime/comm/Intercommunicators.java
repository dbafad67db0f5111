package org.jmca.runtime.comm;

import java.net.ProtocolException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jmca.runtime.joined.Joins;
import org.jmca.runtime.route.PeerContact;
import org.jmca.spi.Communicator;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.Members;
import org.jmca.spi.MpiError;
import org.jmca.spi.PeerId;
import org.jmca.spi.RankView;
import org.jmca.support.wire.RecordCodec;

/** Joins two groups by an intercommunicator, and merges one. */
public final class Intercommunicators {
  private static final int TRADES_TO_ADMIT = 2;
  private static final Comparator<PeerId> PEER_ORDER =
      Comparator.comparing(PeerId::job).thenComparingInt(PeerId::rank);

  /** What one group tells the other: the id that its leader drew, and who its members are. */
  private record Introduction(long id, List<PeerId> members) {}

  /** How to reach each member of a group. */
  private record Contacts(List<PeerContact> members) {}

  private Intercommunicators() {}

  /**
   * Collective over both groups.
   *
   * @param bridge a communicator that holds both leaders; only the local leader asks for it
   * @param remoteLeader the other leader's rank in the bridge
   */
  public static OpenCommunicator create(
      OpenCommunicator local,
      int localLeader,
      Supplier<OpenCommunicator> bridge,
      int remoteLeader,
      int tag) {
    checkLeader(local, localLeader);
    return create(
        local, localLeader, told -> Exchanges.swap(bridge.get(), remoteLeader, tag, told));
  }

  /** Collective over two groups that may know nothing of each other until their roots meet. */
  public static OpenCommunicator join(
      OpenCommunicator local, int root, Supplier<RemoteRoot> meeting) {
    Joins joins = local.registry().joins();
    checkLeader(local, root);
    local.requireCollectives();
    List<RemoteRoot> met = new ArrayList<>();
    try {
      return create(
          local,
          root,
          told -> {
            if (met.isEmpty()) {
              met.add(meeting.get());
              joins.hold(Members.of(met.getFirst().peer()));
              joins.watch(Members.of(met.getFirst().peer()));
            }
            return Exchanges.swap(local, met.getFirst(), told);
          });
    } finally {
      met.forEach(partner -> joins.release(Members.of(partner.peer())));
    }
  }

  private static void checkLeader(OpenCommunicator local, int leader) {
    if (local.view().isInter()) {
      throw new MpiError(ErrorClass.COMM, "the local communicator is an intercommunicator");
    }
    Groups.checkRank(leader, local.view().size());
  }

  /** {@code trade} swaps bytes with the other leader. Only the local leader calls it. */
  private static OpenCommunicator create(
      OpenCommunicator local, int leader, UnaryOperator<byte[]> trade) {
    LeaderTrades trades = new LeaderTrades(trade);
    try {
      return create(local, leader, trades);
    } catch (MpiError failure) {
      if (failure.errorClass().isFault()) {
        trades.giveUp();
      }
      throw failure;
    }
  }

  private static OpenCommunicator create(OpenCommunicator local, int leader, LeaderTrades trades) {
    RankView view = local.registry().view();
    Members members = local.view().local();
    List<PeerId> ours = members.stream().mapToObj(peer -> view.peer(peer).id()).toList();
    long[] ownId = {local.registry().drawId()};
    Introduction own = new Introduction(ownId[0], ours);
    Introduction theirs =
        decode(Exchanges.fromRoot(local, leader, () -> introduce(own, trades)), Introduction.class);
    Exchanges.broadcast(local, ownId, leader);
    if (!Collections.disjoint(Set.copyOf(ours), theirs.members())) {
      throw new MpiError(ErrorClass.COMM, "the two groups of an intercommunicator overlap");
    }
    boolean spansJobs = spanJobs(own, theirs);
    Members remote =
        spansJobs
            ? admitEachOther(local, leader, trades)
            : Members.of(theirs.members().stream().mapToInt(PeerId::rank).toArray());
    boolean localFirst = PEER_ORDER.compare(ours.getFirst(), theirs.members().getFirst()) < 0;
    long id = localFirst ? ownId[0] : theirs.id();
    OpenCommunicator inter = local.registry().openInter(id, members, remote, localFirst);
    if (spansJobs) {
      local.registry().joins().watch(remote);
      // Or a rank might end in order before its watcher has come, which would look like a death.
      meetUnlessDamaged(inter);
    }
    return inter;
  }

  private static byte[] introduce(Introduction own, LeaderTrades trades) {
    byte[] heard = trades.trade(RecordCodec.encode(own, Introduction.class));
    trades.expect(spanJobs(own, decode(heard, Introduction.class)) ? TRADES_TO_ADMIT : 0);
    return heard;
  }

  private static boolean spanJobs(Introduction one, Introduction other) {
    return Stream.concat(one.members().stream(), other.members().stream())
            .map(PeerId::job)
            .distinct()
            .count()
        > 1;
  }

  /** The communicator is whole by now, and its next call will tell of a death. */
  private static void meetUnlessDamaged(OpenCommunicator inter) {
    try {
      inter.meet();
    } catch (MpiError failure) {
      if (!failure.errorClass().isFault()) {
        throw failure;
      }
    }
  }

  /** Returns the other group, once every member of each has admitted those of the other. */
  private static Members admitEachOther(OpenCommunicator local, int leader, LeaderTrades trades) {
    Joins joins = local.registry().joins();
    Supplier<byte[]> contacts =
        () ->
            RecordCodec.encode(
                new Contacts(local.view().local().stream().mapToObj(joins::contactOf).toList()),
                Contacts.class);
    byte[] heard = Exchanges.fromRoot(local, leader, () -> trades.trade(contacts.get()));
    int[] remote =
        decode(heard, Contacts.class).members().stream().mapToInt(joins::admit).toArray();
    local.meet();
    Exchanges.fromRoot(local, leader, () -> trades.trade(new byte[1]));
    return Members.of(remote);
  }

  /** Collective: one intracommunicator, in which a group that alone says {@code high} is last. */
  public static OpenCommunicator merge(OpenCommunicator inter, boolean high) {
    OpenCommunicator everyone = inter.everyone();
    long[] highs = Exchanges.allGather(everyone, high ? 1 : 0);
    boolean swapped = highs[0] > highs[highs.length - 1];
    Communicator view = inter.view();
    Members members =
        isLocalFirst(inter) != swapped
            ? Groups.union(view.local(), view.remote())
            : Groups.union(view.remote(), view.local());
    return inter.registry().open(Exchanges.agreeOnId(everyone), members, null);
  }

  static boolean isLocalFirst(OpenCommunicator inter) {
    return inter.everyone().view().rank() == inter.view().rank();
  }

  private static <T> T decode(byte[] bytes, Class<T> type) {
    try {
      return RecordCodec.decode(bytes, type);
    } catch (ProtocolException e) {
      throw new MpiError(
          ErrorClass.TAG, "the other leader used this tag for something else at the same time", e);
    }
  }
}
