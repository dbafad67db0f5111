package org.jmca.itests.ofi;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Session;
import mpi.Win;
import org.jmca.itests.harness.Cases;
import org.jmca.runtime.Rank;
import org.jmca.runtime.RankOptions;
import org.jmca.shaded.osgi.framework.FrameworkUtil;
import org.jmca.spi.btl.BtlComponent;

/**
 * Windows of osc/rdma that end without being freed: by a closing session, and by a container's stop
 * of btl/ofi.
 */
public final class Leaving {
  private Leaving() {}

  public static void main(String[] args) throws Exception {
    Rank rank = Rank.start(RankOptions.ofProcess());
    try (Session lasting = Session.over(rank, rank::close)) {
      Intracomm world = lasting.world().dup();
      for (int round = 0; round < 20; round++) {
        bothJustClose(rank);
      }
      aLeaversBufferIsLeftAlone(rank, world);
      theTransportStops(rank, world);
      assertThat(world.allReduce(1, MPI.SUM)).isEqualTo(2);
    }
  }

  /** The one that is quicker must not fail the other's last call. */
  private static void bothJustClose(Rank rank) throws MPIException {
    try (Session session = Session.over(rank, () -> {})) {
      Win window = over(MPI.newByteBuffer(4), session);
      window.fence(0);
      window.accumulate(new short[] {1}, 1, MPI.SHORT, 0, 0, 1, MPI.SHORT, MPI.SUM);
      window.fence(0);
    }
  }

  private static void aLeaversBufferIsLeftAlone(Rank rank, Intracomm world) throws MPIException {
    ByteBuffer memory = MPI.newByteBuffer(4);
    try (Session session = Session.over(rank, () -> {})) {
      Win window = over(memory, session);
      window.fence(0);
      if (world.getRank() == 1) {
        world.barrier(); // It comes after the news.
        window.put(new int[] {7}, 1, MPI.INT, 0, 0, 1, MPI.INT);
        Cases.fails(MPI.ERR_WIN, "rank 0 has left it", () -> window.fence(0));
      }
    }
    if (world.getRank() == 0) {
      world.barrier();
    }
    world.barrier();
    assertThat(memory.getInt(0)).isZero();
  }

  private static void theTransportStops(Rank rank, Intracomm world) throws Exception {
    Win window = Win.allocate(1 << 24, 1, MPI.INFO_NULL, world);
    MemorySegment memory = window.getMemory();
    window.setErrhandler(MPI.ERRORS_RETURN);
    assertThat(window.getInfo().get("osc")).isEqualTo("rdma");
    world.barrier();
    if (world.getRank() == 0) {
      FrameworkUtil.getBundle(
              rank.mca().open(BtlComponent.FRAMEWORK).instance("ofi").component().getClass())
          .stop();
    }
    Cases.fails(MPI.ERR_WIN, "has stopped", () -> window.fence(0));
    memory.fill((byte) 1); // It is the program's until the window is freed.
    window.free();
    Thread.sleep(1500); // An error of the transport's would be reported by now.
  }

  private static Win over(ByteBuffer memory, Session session) throws MPIException {
    Win window = Win.create(memory, 1, MPI.INFO_NULL, session.world().dup());
    window.setErrhandler(MPI.ERRORS_RETURN);
    assertThat(window.getInfo().get("osc")).isEqualTo("rdma");
    return window;
  }
}
