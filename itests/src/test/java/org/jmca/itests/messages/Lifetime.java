package org.jmca.itests.messages;

import static mpi.MPI.ANY_SOURCE;
import static mpi.MPI.INT;
import static mpi.MPI.PROC_NULL;
import static mpi.MPI.SUM;
import static org.assertj.core.api.Assertions.assertThat;
import static org.jmca.itests.harness.Cases.fails;
import static org.jmca.itests.harness.Ints.BLANK;

import java.nio.IntBuffer;
import java.util.List;
import mpi.Comm;
import mpi.Group;
import mpi.Info;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Prequest;
import mpi.Request;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.jmca.itests.harness.Ints;
import org.jmca.itests.harness.Ints.Kind;

/** A program about the start and the end of MPI. Its first argument says which. */
public final class Lifetime {
  private static final int LONG = 200_000;

  private Lifetime() {}

  public static void main(String[] args) throws Exception {
    if (args[0].equals("early-and-late")) {
      earlyAndLate();
      return;
    }
    assertThat(MPI.Init(args)).isEqualTo(args).isNotSameAs(args);
    Intracomm world = MPI.COMM_WORLD;
    int rank = world.getRank();
    switch (args[0]) {
      case "pending" -> leavePending(world);
      case "truncation" ->
          world.sendRecv(new int[3], 3, INT, 1 - rank, 17, new int[3], 3 - rank, INT, 1 - rank, 17);
      case "rank" -> world.send(null, 0, INT, rank == 1 ? 9 : PROC_NULL, 0);
      default -> throw new IllegalArgumentException(args[0]);
    }
    MPI.Finalize();
  }

  private static void earlyAndLate() throws MPIException {
    Intracomm world = MPI.COMM_WORLD;
    assertThat(List.of(MPI.isInitialized(), MPI.isFinalized())).containsOnly(false);
    assertThat(INT.isNull()).isTrue();
    assertThat(MPI.getVersion().getVersion()).isEqualTo(3);
    assertThat(MPI.getLibVersion()).matches("jmca \\d+\\.\\d+\\.\\d+.*");
    assertRefused("MPI is not initialized.");

    assertThat(MPI.Init(null)).isEmpty();
    assertThat(MPI.queryThread()).isEqualTo(MPI.THREAD_SINGLE);
    assertThat(MPI.isThreadMain()).isTrue();
    assertThat(MPI.INFO_ENV.get("command")).isEqualTo(Lifetime.class.getName());
    assertThat(MPI.INFO_ENV.get("argv")).isEqualTo("early-and-late");
    for (String key : List.of("maxprocs", "soft", "ompi_np")) {
      assertThat(MPI.INFO_ENV.get(key)).as(key).isEqualTo("2");
    }
    fails(0, "MPI is already initialized.", () -> MPI.Init(null));
    Intracomm dup = world.dup();
    Group group = world.getGroup();
    Prequest kept = world.recvInit(null, 0, INT, 0, 0);
    int key =
        Comm.createKeyval(
            (_, _, value) -> value,
            (_, _, value) -> {
              assertThat(MPI.isFinalized()).isFalse();
              world.barrier();
              System.out.println(value);
            });
    MPI.COMM_SELF.setAttr(key, "deleted in Finalize");
    MPI.Finalize();

    assertThat(List.of(MPI.isInitialized(), MPI.isFinalized())).containsOnly(true);
    assertRefused("MPI is finalized.");
    fails(0, "MPI is finalized.", dup::barrier);
    fails(0, "MPI is finalized.", group::getSize);
    fails(0, "MPI is finalized.", kept::start);
    fails(0, "MPI is already initialized.", () -> MPI.Init(null));
  }

  private static void assertRefused(String why) {
    IntBuffer one = MPI.newIntBuffer(1);
    for (ThrowingCallable call :
        List.<ThrowingCallable>of(
            MPI.COMM_WORLD::getRank,
            () -> MPI.COMM_WORLD.send(one, 1, INT, 0, 0),
            () -> MPI.COMM_WORLD.iAllReduce(one, 1, INT, SUM),
            () -> MPI.COMM_WORLD.bcastObject("", 0),
            () -> MPI.COMM_WORLD.setErrhandler(MPI.ERRORS_RETURN),
            () -> MPI.COMM_SELF.abort(1),
            () -> Request.waitAll(new Request[0]),
            () -> MPI.attachBuffer(new byte[1]),
            MPI.GROUP_EMPTY::getSize,
            INT::getSize,
            INT::dup,
            Info::new,
            Comm::createKeyval,
            MPI::getProcessorName,
            MPI::queryThread,
            MPI::Finalize)) {
      fails(0, why, call);
    }
  }

  /** Rank 0 is in Finalize long before rank 1 receives. */
  private static void leavePending(Intracomm world) throws Exception {
    Ints data = Kind.ARRAY.of(LONG, i -> i);
    if (world.getRank() == 0) {
      MPI.attachBuffer(new byte[LONG * Integer.BYTES + MPI.BSEND_OVERHEAD]);
      world.bSend(data.buffer(), LONG, INT, 1, 1);
      world.iSend(data.buffer(), LONG, INT, 1, 2).free();
      world.iSend(data.buffer(), LONG, INT, 1, 33);
    } else {
      world.iRecv(new int[1], 1, INT, ANY_SOURCE, 44);
      world.iBarrier();
      Thread.sleep(1500);
      for (int tag = 1; tag <= 2; tag++) {
        world.recv(data.fill(_ -> BLANK).buffer(), LONG, INT, 0, tag);
        data.expect(tag, i -> i);
      }
      System.out.println("delivered");
    }
  }
}
