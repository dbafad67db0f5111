package mpi;

import java.util.Arrays;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jmca.runtime.comm.Groups;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.Members;
import org.jmca.spi.MpiError;
import org.jspecify.annotations.Nullable;

/**
 * An immutable, ordered set of processes. No call on a group communicates. Errors go to the handler
 * of its session's world: {@code ERR_GROUP} for a freed group, and {@code ERR_RANK} for a rank that
 * is outside the group or listed twice.
 */
public final class Group implements Freeable {
  // Null for MPI.GROUP_EMPTY and what is made from it alone, which suit every session.
  private final @Nullable Session session;
  private volatile @Nullable Members members;

  Group(@Nullable Session session, Members members) {
    this.session = session;
    this.members = members;
  }

  /** The number of processes. */
  public int getSize() throws MPIException {
    return ask(Members::size);
  }

  /** The calling process's rank, or {@code MPI.UNDEFINED} if it is no member. */
  public int getRank() throws MPIException {
    return ask(own -> orUndefined(session == null ? Groups.ABSENT : session.rankIn(own)));
  }

  /** The members with these ranks, in the order given. */
  public Group incl(int[] ranks) throws MPIException {
    return derive(own -> Groups.include(own, ranks));
  }

  /** The members without these ranks. */
  public Group excl(int[] ranks) throws MPIException {
    return derive(own -> Groups.exclude(own, ranks));
  }

  /** As {@link #incl}, with the ranks given as triples of first rank, last rank and stride. */
  public Group rangeIncl(int[][] ranges) throws MPIException {
    return derive(own -> Groups.include(own, Groups.expand(own, ranges)));
  }

  /** As {@link #excl}, with the ranks given as triples of first rank, last rank and stride. */
  public Group rangeExcl(int[][] ranges) throws MPIException {
    return derive(own -> Groups.exclude(own, Groups.expand(own, ranges)));
  }

  /** The members of the first group, then those of the second that the first lacks. */
  public static Group union(Group group1, Group group2) throws MPIException {
    return combine(group1, group2, Groups::union);
  }

  /** The members of the first group that the second has too, in the first one's order. */
  public static Group intersection(Group group1, Group group2) throws MPIException {
    return combine(group1, group2, Groups::intersection);
  }

  /** The members of the first group that the second lacks, in the first one's order. */
  public static Group difference(Group group1, Group group2) throws MPIException {
    return combine(group1, group2, Groups::difference);
  }

  /** {@code MPI.IDENT}, {@code MPI.SIMILAR} if only the order differs, or {@code MPI.UNEQUAL}. */
  public static int compare(Group group1, Group group2) throws MPIException {
    return askBoth(group1, group2, Groups::compare).ordinal();
  }

  /** The ranks in the second group of members of the first; {@code MPI.UNDEFINED} where absent. */
  public static int[] translateRanks(Group group1, int[] ranks1, Group group2) throws MPIException {
    int[] ranks2 = askBoth(group1, group2, (from, to) -> Groups.translate(from, ranks1, to));
    return Arrays.stream(ranks2).map(Group::orUndefined).toArray();
  }

  /** Whether it has been freed. */
  public boolean isNull() {
    return members == null;
  }

  /** Frees the handle. {@code MPI.GROUP_EMPTY} stays usable. */
  @Override
  public void free() throws MPIException {
    Members own = ask(Function.identity());
    members = this == MPI.GROUP_EMPTY ? own : null;
  }

  /** Frees the handle, unless that has been done. */
  @Override
  public void close() throws MPIException {
    if (!isNull()) {
      free();
    }
  }

  /** Its members, for use with another handle of a session. */
  Members membersFor(@Nullable Session user) {
    if (session != null && user != null) {
      user.requireSame(session, ErrorClass.GROUP, "group");
    }
    Members own = members;
    if (own == null) {
      throw new MpiError(ErrorClass.GROUP, "the group has been freed");
    }
    return own;
  }

  private <T> T ask(Function<Members, T> question) throws MPIException {
    if (session == null) {
      return Local.get(() -> question.apply(membersFor(null)));
    }
    return session.call(() -> question.apply(membersFor(session)));
  }

  private Group derive(UnaryOperator<Members> selection) throws MPIException {
    return new Group(session, ask(selection));
  }

  private static <T> T askBoth(Group first, Group second, BiFunction<Members, Members, T> question)
      throws MPIException {
    Group owner = first.session == null ? second : first;
    return owner.ask(
        _ -> question.apply(first.membersFor(owner.session), second.membersFor(owner.session)));
  }

  private static Group combine(Group first, Group second, BinaryOperator<Members> operation)
      throws MPIException {
    Session owner = first.session == null ? second.session : first.session;
    return new Group(owner, askBoth(first, second, operation));
  }

  private static int orUndefined(int rank) {
    return rank == Groups.ABSENT ? MPI.UNDEFINED : rank;
  }
}
