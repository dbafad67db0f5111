package org.jmca.runtime.comm;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Comparator;
import java.util.function.Supplier;
import org.jmca.spi.Communicator;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.Members;
import org.jmca.spi.MpiError;
import org.jmca.spi.PeerId;
import org.jmca.spi.RankView;

/** Joins two groups by an intercommunicator, and merges one. */
public final class Intercommunicators {
  private static final Comparator<PeerId> PEER_ORDER =
      Comparator.comparing(PeerId::job).thenComparingInt(PeerId::rank);

  /** What one group tells the other: the id that its leader drew, and who its members are. */
  private record Introduction(long id, Members members) {}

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
    if (local.view().isInter()) {
      throw new MpiError(ErrorClass.COMM, "the local communicator is an intercommunicator");
    }
    Groups.checkRank(localLeader, local.view().size());
    RankView view = local.registry().view();
    Members members = local.view().local();
    long[] ownId = {local.registry().drawId()};
    byte[] heard = {};
    try {
      if (local.view().rank() == localLeader) {
        byte[] told = encode(view, new Introduction(ownId[0], members));
        heard = Exchanges.swap(bridge.get(), remoteLeader, tag, told);
      }
    } finally {
      // Also when the leader has failed, or its group would wait for ever.
      heard = Exchanges.broadcast(local, heard, localLeader);
    }
    if (heard.length == 0) {
      throw new MpiError(
          ErrorClass.ARG, "the leader, rank " + localLeader + ", did not reach the other group");
    }
    Exchanges.broadcast(local, ownId, localLeader);
    Introduction remote = decode(view, heard);
    if (Groups.intersection(members, remote.members()).size() > 0) {
      throw new MpiError(ErrorClass.COMM, "the two groups of an intercommunicator overlap");
    }
    PeerId firstLocal = view.peer(members.peer(0)).id();
    PeerId firstRemote = view.peer(remote.members().peer(0)).id();
    boolean localFirst = PEER_ORDER.compare(firstLocal, firstRemote) < 0;
    long id = localFirst ? ownId[0] : remote.id();
    return local.registry().openInter(id, members, remote.members(), localFirst);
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

  private static byte[] encode(RankView view, Introduction introduction) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (DataOutputStream out = new DataOutputStream(bytes)) {
      out.writeLong(introduction.id());
      out.writeInt(introduction.members().size());
      for (int peer : introduction.members().stream().toArray()) {
        out.writeUTF(view.peer(peer).id().job());
        out.writeInt(view.peer(peer).id().rank());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  private static Introduction decode(RankView view, byte[] bytes) {
    try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes))) {
      long id = in.readLong();
      int[] peers = new int[in.readInt()];
      for (int rank = 0; rank < peers.length; rank++) {
        peers[rank] = view.route(new PeerId(in.readUTF(), in.readInt())).peer().index();
      }
      return new Introduction(id, Members.of(peers));
    } catch (IOException e) {
      throw new MpiError(
          ErrorClass.TAG, "the other leader used this tag for something else at the same time", e);
    }
  }
}
