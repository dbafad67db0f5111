package org.jmca.runtime.comm;

import java.util.Comparator;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.jmca.spi.Communicator;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.Members;
import org.jmca.spi.MpiError;
import org.jmca.spi.RankView;
import org.jmca.support.linux.SharingDomain;
import org.jspecify.annotations.Nullable;

/** Makes communicators of parts of an intracommunicator. A rank that joins none gets null. */
public final class Subsets {
  private static final int NO_COLOUR = -1;

  // What each rank tells the others in a split.
  private static final int COLOUR = 0;
  private static final int KEY = 1;
  private static final int ID = 2;
  private static final int FIELDS = 3;

  private Subsets() {}

  /** Collective: the ranks of each colour form a communicator, ordered by key and then by rank. */
  public static @Nullable OpenCommunicator split(
      OpenCommunicator parent, OptionalInt colour, int key) {
    if (colour.orElse(0) < 0) {
      throw new MpiError(
          ErrorClass.ARG, "the colour " + colour.getAsInt() + " is negative and not UNDEFINED");
    }
    long[] wishes = exchangeWishes(parent, colour.orElse(NO_COLOUR), key);
    return colour.isEmpty() ? null : join(parent, wishes, colour.getAsInt(), null);
  }

  /** Collective: the colour that the members which can share memory with this rank have. */
  public static int sharedMemoryColour(OpenCommunicator parent) {
    RankView view = parent.registry().view();
    Members members = parent.view().local();
    SharingDomain own = SharingDomain.ofThisProcess(view.jobFolder());
    long[] all = Exchanges.allGather(parent, own.namespaces(), own.servers());
    int[] near =
        IntStream.range(0, members.size())
            .filter(rank -> view.peer(members.peer(rank)).sameHost())
            .toArray();
    List<SharingDomain> host =
        IntStream.of(near)
            .mapToObj(rank -> new SharingDomain(all[2 * rank], all[2 * rank + 1]))
            .toList();
    return near[
        host.stream().map(each -> each.groupAmong(host)).toList().indexOf(own.groupAmong(host))];
  }

  /** Collective over the parent. Ranks may give different groups, if those do not overlap. */
  public static @Nullable OpenCommunicator create(OpenCommunicator parent, Members group) {
    int[] ranks = ranksInParent(parent, group);
    long[] ids = Exchanges.allGather(parent, parent.registry().drawId());
    return ranks.length == 0 ? null : parent.registry().openIfMember(ids[ranks[0]], group, null);
  }

  /** Collective over the group alone. The tag keeps apart calls that threads make at once. */
  public static @Nullable OpenCommunicator createGroup(
      OpenCommunicator parent, Members group, int tag) {
    Exchanges.checkTag(tag);
    int[] ranks = ranksInParent(parent, group);
    Communicator view = parent.view();
    if (group.rankOf(view.local().peer(view.rank())) < 0) {
      return null;
    }
    long[] id = {parent.registry().drawId()};
    Exchanges.shareAmong(parent, ranks, tag, id);
    return parent.registry().open(id[0], group, null);
  }

  /** A split in which every rank joins, and keeps its order. */
  static OpenCommunicator partition(OpenCommunicator parent, int colour, Topology topology) {
    return join(parent, exchangeWishes(parent, colour, 0), colour, topology);
  }

  private static long[] exchangeWishes(OpenCommunicator parent, int colour, int key) {
    return Exchanges.allGather(parent, colour, key, parent.registry().drawId());
  }

  private static OpenCommunicator join(
      OpenCommunicator parent, long[] wishes, int colour, @Nullable Topology topology) {
    int[] ranks =
        IntStream.range(0, parent.view().size())
            .filter(rank -> wishes[rank * FIELDS + COLOUR] == colour)
            .boxed()
            .sorted(Comparator.comparingLong(rank -> wishes[rank * FIELDS + KEY]))
            .mapToInt(Integer::intValue)
            .toArray();
    Members members = Groups.include(parent.view().local(), ranks);
    return parent.registry().open(wishes[ranks[0] * FIELDS + ID], members, topology);
  }

  private static int[] ranksInParent(OpenCommunicator parent, Members group) {
    int[] all = IntStream.range(0, group.size()).toArray();
    int[] ranks = Groups.translate(group, all, parent.view().local());
    for (int rank : all) {
      if (ranks[rank] == Groups.ABSENT) {
        throw new MpiError(
            ErrorClass.GROUP, "rank " + rank + " of the group is no member of " + parent.view());
      }
    }
    return ranks;
  }
}
