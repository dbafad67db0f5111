package org.jmca.itests.comm;

import static mpi.MPI.ANY_SOURCE;
import static mpi.MPI.ANY_TAG;
import static mpi.MPI.INT;
import static mpi.MPI.PROC_NULL;
import static mpi.MPI.SUM;
import static mpi.MPI.UNDEFINED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jmca.itests.harness.Cases.fails;
import static org.jmca.itests.harness.Ints.BLANK;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import mpi.Comm;
import mpi.Group;
import mpi.Info;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;
import mpi.Status;
import org.jmca.itests.harness.Threads;

/** Groups, and the ways to make a communicator, on five ranks. */
final class CommunicatorCases {
  private CommunicatorCases() {}

  static void groupsFollowTheStandardsAlgebra(Intracomm world) throws MPIException {
    Group all = world.getGroup();
    Group some = all.incl(new int[] {3, 0, 4});
    Group even = all.rangeIncl(new int[][] {{4, 0, -2}});
    assertThat(inWorld(even)).containsExactly(4, 2, 0);
    assertThat(inWorld(Group.union(some, even))).containsExactly(3, 0, 4, 2);
    assertThat(inWorld(Group.intersection(some, even))).containsExactly(0, 4);
    assertThat(inWorld(Group.difference(some, even))).containsExactly(3);
    assertThat(inWorld(all.excl(new int[] {3, 1}))).containsExactly(0, 2, 4);
    assertThat(inWorld(all.rangeExcl(new int[][] {{0, 3, 2}, {4, 4, 1}}))).containsExactly(1, 3);
    assertThat(Group.compare(even, all.excl(new int[] {1, 3}))).isEqualTo(MPI.SIMILAR);
    assertThat(Group.compare(even, some)).isEqualTo(MPI.UNEQUAL);
    assertThat(Group.compare(all.incl(new int[0]), MPI.GROUP_EMPTY)).isEqualTo(MPI.IDENT);
    assertThat(Group.translateRanks(all, new int[] {4, 1, PROC_NULL}, some))
        .containsExactly(2, UNDEFINED, PROC_NULL);
    assertThat(some.getRank())
        .isEqualTo(List.of(1, UNDEFINED, UNDEFINED, 0, 2).get(world.getRank()));
    fails(MPI.ERR_RANK, "twice", () -> all.incl(new int[] {1, 1}));
    fails(MPI.ERR_RANK, "rank 5", () -> all.excl(new int[] {5}));
    fails(MPI.ERR_RANK, "stride", () -> all.rangeIncl(new int[][] {{0, 1, 0}}));
    all.free();
    fails(MPI.ERR_GROUP, "freed", all::getSize);
    fails(MPI.ERR_GROUP, "freed", () -> world.create(all));
    assertThat(some.getSize()).isEqualTo(3);
  }

  static void aDuplicateIsAnotherContext(Intracomm world) throws MPIException {
    int rank = world.getRank();
    Intracomm later = world.iDup();
    Intracomm latest = world.iDup();
    List<Intracomm> comms = List.of(world.dup(), world.clone(), later, latest);
    Request.waitAll(new Request[] {latest.getRequest(), later.getRequest()});
    assertThat(world.getRequest()).isNull();
    assertThat(Comm.compare(world, world)).isEqualTo(MPI.IDENT);
    for (int i = 0; i < comms.size(); i++) {
      comms.get(i).bSend(new int[] {i}, 1, INT, (rank + 1) % 5, 0);
    }
    for (Intracomm comm : comms.reversed()) {
      int[] in = {BLANK};
      comm.recv(in, 1, INT, ANY_SOURCE, ANY_TAG);
      assertThat(in).containsExactly(comms.indexOf(comm));
      assertThat(Comm.compare(world, comm)).isEqualTo(MPI.CONGRUENT);
      assertThat(comm.getName()).isEmpty();
      comm.setName("x".repeat(100));
      assertThat(comm.getName()).hasSize(MPI.MAX_OBJECT_NAME - 1);
      comm.free();
    }
    assertThat(List.of(world.getName(), MPI.COMM_SELF.getName()))
        .containsExactly("MPI_COMM_WORLD", "MPI_COMM_SELF");
  }

  static void splitOrdersByKeyAndThenByRank(Intracomm world) throws MPIException {
    int rank = world.getRank();
    try (Intracomm part = world.split(rank == 1 ? UNDEFINED : rank % 2, rank == 4 ? -1 : 7);
        Intracomm reversed = world.splitType(Comm.TYPE_SHARED, -rank, MPI.INFO_NULL)) {
      assertThat(part.isNull()).isEqualTo(rank == 1);
      if (rank == 1) {
        fails(MPI.ERR_COMM, "no member", part::getSize);
      } else {
        assertThat(part.allGatherObject(rank)).isEqualTo(rank == 3 ? List.of(3) : List.of(4, 0, 2));
        assertThat(Comm.compare(world, part)).isEqualTo(MPI.UNEQUAL);
      }
      assertThat(Comm.compare(world, reversed)).isEqualTo(MPI.SIMILAR);
      int next = (reversed.getRank() + 1) % 5;
      Status status = reversed.sendRecv(null, 0, INT, next, 0, null, 0, INT, ANY_SOURCE, 0);
      assertThat(status.getSource()).isEqualTo((reversed.getRank() + 4) % 5);
    }
    fails(MPI.ERR_ARG, "colour", () -> world.split(-5, 0));
  }

  static void createTakesDisjointGroupsAndCreateGroupOnlyMembers(Intracomm world)
      throws MPIException {
    int rank = world.getRank();
    int[] ranks = rank == 2 ? new int[0] : rank < 2 ? new int[] {1, 0} : new int[] {4, 3};
    Group group = world.getGroup().incl(ranks);
    try (Intracomm made = world.create(group);
        Intracomm again = world.createGroup(group, 3)) {
      for (Intracomm comm : List.of(made, again)) {
        assertThat(comm.isNull()).isEqualTo(rank == 2);
        if (rank != 2) {
          assertThat(comm.allGatherObject(rank)).containsExactly(ranks[0], ranks[1]);
          fails(MPI.ERR_GROUP, "no member", () -> comm.create(world.getGroup()));
        }
      }
    }
    if (rank == 0 || rank == 4) {
      try (Intracomm ends = world.createGroup(world.getGroup().incl(new int[] {0, 4}), 3)) {
        assertThat(ends.allReduceObject(rank, Integer::sum)).isEqualTo(4);
      }
    }
  }

  static void anIntercommunicatorTalksAcrossAndMerges(Intracomm world) throws MPIException {
    int rank = world.getRank();
    boolean odd = rank % 2 == 1;
    try (Intracomm half = world.split(rank % 2, 0);
        Intercomm original = world.createIntercomm(half, 1, odd ? 2 : 3, 9);
        Intercomm inter = original.dup();
        Intercomm later = inter.iDup()) {
      later.getRequest().waitFor();
      assertThat(List.of(inter.isInter(), half.isInter())).containsExactly(true, false);
      assertThat(inWorld(inter.getRemoteGroup()))
          .isEqualTo(odd ? new int[] {0, 2, 4} : new int[] {1, 3});
      assertThat(inter.getRank()).isEqualTo(rank / 2);
      assertThat(Comm.compare(original, later)).isEqualTo(MPI.CONGRUENT);
      assertThat(Comm.compare(inter, half)).isEqualTo(MPI.UNEQUAL);
      fails(MPI.ERR_RANK, "", () -> inter.send(null, 0, INT, inter.getRemoteSize(), 0));
      if (rank < 4) {
        int[] data = {rank};
        int twin = 1 - inter.getRank();
        assertThat(later.sendRecvReplace(data, 1, INT, twin, 0, ANY_SOURCE, 0).getSource())
            .isEqualTo(twin);
        assertThat(data).containsExactly(3 - rank);
      }
      try (Intracomm oddLast = inter.merge(odd);
          Intracomm evenLast = inter.merge(!odd);
          Intracomm either = later.merge(true)) {
        assertThat(oddLast.allGatherObject(rank)).containsExactly(0, 2, 4, 1, 3);
        assertThat(evenLast.allGatherObject(rank)).containsExactly(1, 3, 0, 2, 4);
        assertThat(either.allGatherObject(either.getRank())).containsExactly(0, 1, 2, 3, 4);
      }
    }
  }

  static void threadsMakeCommunicatorsAtOnce(Intracomm world) throws Exception {
    int threads = 4;
    List<Intracomm> parents = new ArrayList<>();
    for (int i = 0; i < threads; i++) {
      parents.add(world.dup());
    }
    Threads.run(
        Thread.ofPlatform(),
        threads,
        thread -> {
          Intracomm parent = parents.get(thread);
          for (int round = 0; round < 12; round++) {
            try (Intracomm made =
                switch ((round + thread) % 3) {
                  case 0 -> parent.dup();
                  case 1 -> parent.split(0, -parent.getRank());
                  default -> world.createGroup(world.getGroup(), thread);
                }) {
              int[] mark = {100 * thread + round};
              int next = (made.getRank() + 1) % 5;
              made.sendRecvReplace(mark, 1, INT, next, 0, ANY_SOURCE, ANY_TAG);
              made.allReduce(mark, 1, INT, SUM);
              assertThat(mark).containsExactly(5 * (100 * thread + round));
            }
          }
          parent.free();
        });
  }

  static void attributesAreCopiesThatFollowOnlyADup(Intracomm world) throws MPIException {
    int key = Comm.createKeyval();
    List<String> value = new ArrayList<>(List.of("then"));
    try (Intracomm owner = world.dup()) {
      assertThat(owner.getAttr(key)).isNull();
      owner.setAttr(key, value);
      value.add("later");
      assertThatThrownBy(() -> owner.setAttr(key, new Object())).isInstanceOf(MPIException.class);
      try (Intracomm dup = owner.dup();
          Intracomm part = owner.split(0, 0)) {
        owner.deleteAttr(key);
        assertThat(dup.getAttr(key)).isEqualTo(List.of("then")).isNotSameAs(dup.getAttr(key));
        assertThat(Arrays.asList(owner.getAttr(key), part.getAttr(key), part.getAttr(MPI.TAG_UB)))
            .containsOnlyNulls();
        assertThat(dup.getAttr(MPI.TAG_UB)).isEqualTo(Integer.MAX_VALUE);
      }
    }
    Comm.freeKeyval(key);
    fails(MPI.ERR_KEYVAL, "freed", () -> world.getAttr(key));
    fails(MPI.ERR_KEYVAL, "predefined", () -> world.setAttr(MPI.TAG_UB, 1));
    List<Object> predefined = new ArrayList<>();
    for (int each :
        new int[] {MPI.HOST, MPI.IO, MPI.APPNUM, MPI.LASTUSEDCODE, MPI.WTIME_IS_GLOBAL}) {
      predefined.add(world.getAttr(each));
    }
    assertThat(predefined).containsExactly(-2, -1, 0, 92, false);
    assertThat((Integer) world.getAttr(MPI.UNIVERSE_SIZE)).isGreaterThanOrEqualTo(5);
  }

  static void callbacksSeeEachCopyAndDeletion(Intracomm world) throws MPIException {
    List<Object> deleted = new ArrayList<>();
    int key = Comm.createKeyval((_, _, value) -> value + "'", (_, _, value) -> deleted.add(value));
    try (Intracomm owner = world.dup()) {
      owner.setAttr(key, "a");
      owner.setAttr(key, "b");
      Comm.freeKeyval(key);
      owner.dup().free();
    }
    assertThat(deleted).containsExactly("a", "b'", "b");
  }

  static void hintsAreKeptInOrder(Intracomm world) throws MPIException {
    try (Info info = new Info()) {
      info.set("z", "1");
      info.set("a", "2");
      try (Intracomm hinted = world.dupWithInfo(info)) {
        info.set("z", "3");
        info.delete("a");
        fails(MPI.ERR_INFO_NOKEY, "'a'", () -> info.delete("a"));
        assertThat(hinted.getInfo().get("z")).isEqualTo("1");
        hinted.setInfo(info);
        Info now = hinted.getInfo();
        assertThat(List.of(now.getKey(0), now.get("z"), now.getKey(1), now.size()))
            .containsExactly("z", "3", "a", 2);
      }
    }
  }

  private static int[] inWorld(Group group) throws MPIException {
    int[] ranks = IntStream.range(0, group.getSize()).toArray();
    return Group.translateRanks(group, ranks, MPI.COMM_WORLD.getGroup());
  }
}
