package org.jmca.itests.osc;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static mpi.MPI.INFO_NULL;
import static mpi.MPI.INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jmca.itests.osc.Exposed.fails;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ReadOnlyBufferException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CyclicBarrier;
import mpi.Group;
import mpi.Info;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;
import mpi.Session;
import mpi.Win;
import org.jmca.junit.MpiTest;
import org.jmca.runtime.Rank;

/** The handle: its making, units, attributes and handlers, and the choice of its component. */
class WinIT {
  private final CyclicBarrier bothRanks = new CyclicBarrier(2);

  @MpiTest
  void sizesAndUnitsCountInElementsAndTheTargetsUnitApplies(Intracomm world) throws MPIException {
    int rank = world.getRank();
    int peer = 1 - rank;
    IntBuffer memory = MPI.newIntBuffer(10);
    IntBuffer five = MPI.newIntBuffer(1).put(0, 5);
    IntBuffer found = MPI.newIntBuffer(5);
    try (Win win = new Win(memory, 8, rank + 1, INFO_NULL, world)) {
      assertThat(win.getAttr(MPI.WIN_SIZE)).isEqualTo(32);
      assertThat(win.getAttr(MPI.WIN_DISP_UNIT)).isEqualTo(4 * (rank + 1));
      assertThat(win.getAttr(MPI.WIN_BASE)).isEqualTo(MemorySegment.ofBuffer(memory).address());
      assertThat(win.getDispUnit(peer)).isEqualTo(4L * (peer + 1));
      win.lock(MPI.LOCK_EXCLUSIVE, peer, 0);
      win.put(five, 1, INT, peer, 3, 1, INT);
      win.rPut(five, 1, INT, peer, 1, 1, INT).waitFor();
      win.flush(peer);
      win.compareAndSwap(MPI.newIntBuffer(1).put(0, 1), five, at(found, 0), INT, peer, 3);
      win.accumulate(five, 1, INT, peer, 3, 1, INT, MPI.SUM);
      win.rAccumulate(five, 1, INT, peer, 3, 1, INT, MPI.SUM).waitFor();
      win.getAccumulate(five, 1, INT, at(found, 1), 1, INT, peer, 3, 1, INT, MPI.SUM);
      win.rGetAccumulate(null, 0, null, at(found, 2), 1, INT, peer, 3, 1, INT, MPI.NO_OP).waitFor();
      win.fetchAndOp(null, at(found, 3), INT, peer, 3, MPI.NO_OP);
      win.rGet(at(found, 4), 1, INT, peer, 1, 1, INT).waitFor();
      win.get(five, 1, INT, peer, 0, 1, INT);
      fails(MPI.ERR_RMA_RANGE, () -> win.put(five, 1, INT, peer, 8, 1, INT), "32 bytes");
      win.unlock(peer);
    }
    assertThat(found).isEqualTo(IntBuffer.wrap(new int[] {5, 11, 16, 16, 5}));
    assertThat(five.get(0)).isZero();
    assertThat(memory.get(3 * (rank + 1))).isEqualTo(16);
  }

  @MpiTest
  void theAllocatingConstructorLeavesItsBufferAlone(Intracomm world) throws MPIException {
    for (int flavor : new int[] {Win.FLAVOR_PRIVATE, Win.FLAVOR_SHARED}) {
      LongBuffer model = MPI.newLongBuffer(1).put(0, 42);
      Win win = new Win(3, 1, INFO_NULL, world, model, flavor);
      MemorySegment memory = win.getMemory();
      assertThat(memory.byteSize()).isEqualTo(24);
      assertThat(win.getAttr(MPI.WIN_BASE)).isEqualTo(memory.address());
      win.fence(0);
      win.put(model, 1, MPI.LONG, 1 - world.getRank(), 2, 1, MPI.LONG);
      win.fence(0);
      assertThat(win.getBuffer().asLongBuffer()).isEqualTo(LongBuffer.wrap(new long[] {0, 0, 42}));
      win.free();
      assertThat(model.get(0)).isEqualTo(42);
      assertThatThrownBy(() -> memory.get(JAVA_INT, 0)).isInstanceOf(IllegalStateException.class);
      fails(MPI.ERR_WIN, () -> win.fence(0), "freed");
      fails(MPI.ERR_WIN, win::free, "freed");
      win.close();
    }
  }

  @MpiTest(ranks = 3)
  void sharedPartsTouchAndTakeLoadsAndStores(Intracomm world) throws MPIException {
    int rank = world.getRank();
    try (Win win = Win.allocateShared(4L * rank, 4, INFO_NULL, world)) {
      assertThat(win.sharedQuery(0).byteSize()).isZero();
      assertThat(win.sharedQuery(MPI.PROC_NULL)).isEqualTo(win.sharedQuery(1));
      assertThat(win.sharedQuery(2).address()).isEqualTo(win.sharedQuery(1).address() + 4);
      if (rank == 0) {
        win.sharedQuery(2).setAtIndex(JAVA_INT, 1, 9);
      }
      win.fence(0);
      assertThat(win.sharedQuery(2).toArray(JAVA_INT)).containsExactly(0, 9);
      fails(MPI.ERR_RANK, () -> win.sharedQuery(3));
      fails(MPI.ERR_RMA_FLAVOR, () -> win.attach(new int[1]));
    }
  }

  @MpiTest
  void attachedMemoryComesAndGoes(Intracomm world) throws MPIException {
    int peer = 1 - world.getRank();
    IntBuffer kept = MPI.newIntBuffer(4);
    int[] dropped = new int[4];
    try (Win win = new Win(INFO_NULL, world)) {
      win.attach(kept, 4);
      long[] own = {win.getAddress(at(kept, 1)), win.attach(dropped), 0};
      try (Arena arena = Arena.ofShared()) {
        own[2] = win.attach(arena.allocate(4));
      }
      fails(MPI.ERR_RMA_ATTACH, () -> win.attach(at(kept, 3), 1), "overlaps");
      fails(MPI.ERR_RMA_ATTACH, () -> win.detach(at(kept, 1)), "16 bytes at address " + own[1]);
      fails(MPI.ERR_RMA_FLAVOR, win::getMemory);
      win.detach(dropped);
      fails(MPI.ERR_RMA_ATTACH, () -> win.getAddress(dropped));
      win.attach(dropped);
      long[] theirs = new long[3];
      world.sendRecv(own, 3, MPI.LONG, peer, 0, theirs, 3, MPI.LONG, peer, 0);
      win.fence(0);
      win.put(new int[] {7}, 1, INT, peer, theirs[0], 1, INT);
      for (long stale : new long[] {theirs[1], theirs[2], 0}) {
        win.put(new int[] {7}, 1, INT, peer, stale, 1, INT);
        fails(MPI.ERR_RMA_RANGE, () -> win.fence(0), "bytes " + stale, "rank " + peer);
      }
      assertThat(kept).isEqualTo(IntBuffer.wrap(new int[] {0, 7, 0, 0}));
      assertThat(dropped).containsOnly(0);
    }
  }

  @MpiTest
  void namesHintsAttributesAndHandlers(Intracomm world) throws MPIException {
    List<Object> seen = new ArrayList<>();
    Info hints = new Info();
    hints.set("no_locks", "false");
    Intracomm reversed = world.split(0, -world.getRank());
    Win win = new Win(hints, reversed);
    assertThat(Group.compare(win.getGroup(), reversed.getGroup())).isEqualTo(MPI.IDENT);
    reversed.free();
    hints.set("same_size", "true");
    assertThat(win.getInfo().get("same_size")).isNull();
    win.setInfo(hints);
    assertThat(win.getInfo().get("same_size")).isEqualTo("true");
    assertThat(win.getName()).isEmpty();
    win.setName("halo");
    assertThat(win.getName()).isEqualTo("halo");

    int copied = Win.createKeyval();
    int watched = Win.createKeyval((_, _, value) -> seen.add(value));
    win.setAttr(copied, List.of(1));
    win.setAttr(watched, "deleted by free");
    assertThat(win.getAttr(copied)).isEqualTo(List.of(1));
    win.deleteAttr(copied);
    assertThat(win.getAttr(copied)).isNull();
    Win.freeKeyval(copied);
    fails(MPI.ERR_KEYVAL, () -> win.setAttr(copied, 1));
    fails(MPI.ERR_KEYVAL, () -> win.setAttr(MPI.WIN_SIZE, 1), "predefined");

    assertThat(win.getErrhandler()).isSameAs(MPI.ERRORS_ARE_FATAL);
    win.setErrhandler(Win.createErrhandler((_, error) -> seen.add(error.getErrorCode())));
    win.callErrhandler(MPI.ERR_OTHER);
    win.lockAll(0);
    Request stray = win.rGet(new int[1], 1, INT, 0, 0, 1, INT);
    fails(MPI.ERR_RMA_RANGE, stray::waitFor, "'halo'");
    win.unlockAll();
    win.free();
    assertThat(seen).containsExactly(MPI.ERR_OTHER, MPI.ERR_RMA_RANGE, "deleted by free");
  }

  @MpiTest
  void badWindowsAreRefused(Intracomm world) throws MPIException {
    IntBuffer two = MPI.newIntBuffer(2);
    fails(MPI.ERR_SIZE, () -> new Win(two, -1, 1, INFO_NULL, world));
    fails(MPI.ERR_DISP, () -> new Win(two, 2, 0, INFO_NULL, world));
    fails(MPI.ERR_RMA_FLAVOR, () -> new Win(2, 1, INFO_NULL, world, two, 2));
    fails(MPI.ERR_NO_MEM, () -> Win.allocate(1L << 45, 1, INFO_NULL, world), "osc/sm", "osc/pt2pt");
    assertThatThrownBy(() -> new Win(two, 3, 1, INFO_NULL, world))
        .isInstanceOf(ArrayIndexOutOfBoundsException.class);
    assertThatThrownBy(() -> new Win(two.asReadOnlyBuffer(), 2, 1, INFO_NULL, world))
        .isInstanceOf(ReadOnlyBufferException.class);
    int flavor = world.getRank();
    fails(MPI.ERR_NOT_SAME, () -> new Win(2, 1, INFO_NULL, world, two, flavor), "rank 1");
    Intracomm alone = world.split(world.getRank(), 0);
    fails(MPI.ERR_COMM, () -> new Win(INFO_NULL, world.createIntercomm(alone, 0, 1 - flavor, 0)));
    try (Win win = new Win(null, 0, 1, INFO_NULL, alone)) {
      fails(MPI.ERR_GROUP, () -> win.post(world.getGroup(), 0));
    }
  }

  @MpiTest(
      ranks = 3,
      hosts = {"a", "a", "b"})
  void eachWindowGetsTheBestComponentForItsMembers(Intracomm world) throws MPIException {
    assertThat(allocator(world)).isEqualTo("pt2pt");
    assertThat(allocator(world.split(world.getRank() / 2, 0))).isEqualTo("sm");
    fails(MPI.ERR_RMA_SHARED, () -> Win.allocateShared(8, 1, INFO_NULL, world), "several hosts");
  }

  @MpiTest(mca = "1:osc=^sm")
  void aComponentThatOneMemberLacksServesNone(Intracomm world) throws MPIException {
    assertThat(allocator(world)).isEqualTo("pt2pt");
  }

  @MpiTest(mca = {"0:osc=sm", "1:osc=pt2pt"})
  void membersWithNothingInCommonAllFail(Intracomm world) {
    fails(MPI.ERR_WIN, () -> allocator(world), "rank 0 offers [osc/sm", "rank 1 offers [osc/pt2pt");
  }

  /** The target holds its rank's lock, and so serves nothing until the arena has closed. */
  @MpiTest(mca = "btl=sm")
  void closingTheArenaOfAnAccessFailsOnlyThat(Intracomm world, Rank rank) throws Exception {
    int n = 1 << 20;
    int[] memory = new int[1 + n];
    memory[0] = 7;
    try (Win win = Win.create(memory, Integer.BYTES, INFO_NULL, world)) {
      win.lockAll(0);
      for (String access : List.of("get", "put", "getAccumulate")) {
        world.barrier();
        bothRanks.await();
        if (world.getRank() == 1) {
          rank.progress().lock();
          try {
            bothRanks.await();
            bothRanks.await();
          } finally {
            rank.progress().unlock();
          }
          continue;
        }
        bothRanks.await();
        try (Arena arena = Arena.ofShared()) {
          MemorySegment own = arena.allocate(JAVA_INT, n);
          switch (access) {
            case "get" -> win.get(own, n, INT, 1, 1L, n, INT);
            case "put" -> win.put(own, n, INT, 1, 1L, n, INT);
            default -> win.getAccumulate(own, n, INT, new int[n], n, INT, 1, 1L, n, INT, MPI.SUM);
          }
        }
        bothRanks.await();
        fails(MPI.ERR_BUFFER, () -> win.flush(1), "arena closed");
        int[] first = new int[1];
        win.get(first, 1, INT, 1, 0L, 1, INT);
        win.flush(1);
        assertThat(first).containsExactly(7);
      }
      win.unlockAll();
    }
  }

  @MpiTest
  void closingASessionGivesBackItsLocks(Intracomm world, Rank rank) throws MPIException {
    int[] before = new int[1];
    try (Session inner = Session.over(rank, () -> {})) {
      Win win = Win.allocate(Integer.BYTES, 1, INFO_NULL, inner.world());
      win.lock(MPI.LOCK_EXCLUSIVE, 0, 0);
      win.fetchAndOp(new int[] {1}, before, INT, 0, 0, MPI.SUM);
      win.flush(0);
    }
    world.allReduce(before, 1, INT, MPI.SUM);
    assertThat(before).containsExactly(1);
  }

  private static String allocator(Intracomm comm) throws MPIException {
    try (Win win = Win.allocate(8, 1, INFO_NULL, comm)) {
      win.fence(0);
      win.accumulate(new int[] {1}, 1, INT, 0, 0, 1, INT, MPI.SUM);
      win.fence(0);
      assertThat(win.getBuffer().getInt(0)).isEqualTo(comm.getRank() == 0 ? comm.getSize() : 0);
      return win.getInfo().get("osc");
    }
  }

  private static IntBuffer at(IntBuffer buffer, int index) {
    return buffer.slice(index, 1);
  }
}
