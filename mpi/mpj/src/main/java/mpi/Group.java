package mpi;

import static mpi.MPIException.guard;

import java.util.Arrays;
import org.jmca.runtime.comm.Groups;
import org.jmca.runtime.comm.Similarity;
import org.jmca.spi.Members;
import org.jspecify.annotations.Nullable;

/** An ordered set of processes. It never changes. */
public final class Group {
  private final @Nullable Members members;

  Group(@Nullable Members members) {
    this.members = members;
  }

  /** The number of members; of {@link MPI#GROUP_NULL}, {@link MPI#UNDEFINED}. */
  public int Size() throws MPIException {
    return members == null ? MPI.UNDEFINED : members.size();
  }

  /** This process's rank, or {@link MPI#UNDEFINED} if it is no member. */
  public int Rank() throws MPIException {
    return members().rankOf(MPI.host().self().index());
  }

  /** The ranks in the second group of some members of the first, or {@link MPI#UNDEFINED}. */
  public static int[] Translate_ranks(Group group1, int[] ranks1, Group group2)
      throws MPIException {
    return guard(
        () -> {
          int[] ranks = Arrays.stream(ranks1).map(Wildcards::destination).toArray();
          return Arrays.stream(Groups.translate(group1.members(), ranks, group2.members()))
              .map(Wildcards::shownRank)
              .toArray();
        });
  }

  /** {@link MPI#IDENT}, {@link MPI#SIMILAR} or {@link MPI#UNEQUAL}. */
  public static int Compare(Group group1, Group group2) throws MPIException {
    if ((group1.members == null) != (group2.members == null)) {
      return MPI.UNEQUAL;
    }
    return code(Groups.compare(group1.members(), group2.members()));
  }

  /** The members of the first group, then those of the second that the first lacks. */
  public static Group Union(Group group1, Group group2) throws MPIException {
    if (group1.members == null || group2.members == null) {
      return group1.members == null ? group2 : group1;
    }
    return of(Groups.union(group1.members(), group2.members()));
  }

  /** The members of the first group that the second has too. */
  public static Group Intersection(Group group1, Group group2) throws MPIException {
    if (group1.members == null || group2.members == null) {
      return MPI.GROUP_NULL;
    }
    return of(Groups.intersection(group1.members(), group2.members()));
  }

  /** The members of the first group that the second lacks. */
  public static Group Difference(Group group1, Group group2) throws MPIException {
    if (group1.members == null || group2.members == null) {
      return group1;
    }
    return of(Groups.difference(group1.members(), group2.members()));
  }

  /** The members with these ranks, in the order given. */
  public Group Incl(int[] ranks) throws MPIException {
    return of(guard(() -> Groups.include(members(), ranks)));
  }

  /** The members without these ranks. */
  public Group Excl(int[] ranks) throws MPIException {
    return of(guard(() -> Groups.exclude(members(), ranks)));
  }

  /** As {@link #Incl}, for triples of first rank, last rank and stride. */
  public Group Range_incl(int[][] ranges) throws MPIException {
    return Incl(guard(() -> Groups.expand(members(), ranges)));
  }

  /** As {@link #Excl}, for triples of first rank, last rank and stride. */
  public Group Range_excl(int[][] ranges) throws MPIException {
    return Excl(guard(() -> Groups.expand(members(), ranges)));
  }

  /** Does nothing: the garbage collector frees it. */
  public void free() {}

  /** As {@link #free}. */
  @Override
  @SuppressWarnings({"removal", "Finalize"}) // Programs call it. The JVM passes over an empty one.
  public void finalize() throws MPIException {}

  private static Group of(Members members) {
    return members.size() == 0 ? MPI.GROUP_EMPTY : new Group(members);
  }

  Members members() {
    if (members == null) {
      throw new MPIException("the group is MPI.GROUP_NULL");
    }
    return members;
  }

  static int code(Similarity similarity) {
    return switch (similarity) {
      case IDENT -> MPI.IDENT;
      case CONGRUENT -> MPI.CONGRUENT;
      case SIMILAR -> MPI.SIMILAR;
      case UNEQUAL -> MPI.UNEQUAL;
    };
  }
}
