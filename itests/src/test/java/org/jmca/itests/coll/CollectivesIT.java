package org.jmca.itests.coll;

import java.util.stream.Stream;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;
import org.jmca.itests.harness.Cases;
import org.jmca.itests.ofi.Libfabrics;
import org.jmca.junit.MpiTest;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Every collective through package mpi. */
class CollectivesIT {
  @TestFactory
  Stream<DynamicTest> onFiveRanks() {
    return Cases.of(
            IntraCases.class,
            InterCases.class,
            ProgramCases.class,
            FailureCases.class,
            BoundCases.class)
        .on(5);
  }

  @TestFactory
  Stream<DynamicTest> failuresOverTcpInASmallHeap() {
    return Cases.of(FailureCases.class, ScratchCases.class)
        .on(3, "--mca", "btl", "tcp", "-J-Xmx48m");
  }

  @TestFactory
  Stream<DynamicTest> overLibfabric() {
    Cases cases =
        Cases.of(IntraCases.class, InterCases.class, ProgramCases.class, FailureCases.class);
    return Stream.of("tcp;ofi_rxm", "shm")
        .flatMap(provider -> cases.on(3, Libfabrics.options(provider)));
  }

  /** Sizes far apart choose different algorithms, and shared memory for some ranks alone. */
  @MpiTest(
      ranks = {5, 8},
      timeoutSeconds = 180)
  void aRankWithAnotherSizeNeverCausesAWrongValueOrAHang(Intracomm world) throws MPIException {
    RandomDisagreements.run(world, 150);
  }

  @MpiTest(ranks = 3)
  void aDisagreementIsAnErrorAmongManyOpenCollectives(Intracomm world) throws MPIException {
    boolean odd = world.getRank() == 2;
    Intracomm one = world.dup();
    Intracomm other = world.dup();
    Intracomm disputed = world.dup();
    disputed.setErrhandler(MPI.ERRORS_RETURN);
    Request[] open = new Request[400];
    for (int i = 0; i < 200; i++) {
      open[i] = (odd ? one : other).iBarrier();
    }
    Request bcast = disputed.iBcast(new int[1], 1, MPI.INT, odd ? 1 : 0);
    if (odd) {
      Cases.fails(MPI.ERR_ROOT, "root", bcast::waitFor);
    } else {
      bcast.waitFor();
    }
    world.barrier();
    for (int i = 200; i < 400; i++) {
      open[i] = (odd ? other : one).iBarrier();
    }
    Request.waitAll(open);
  }

  @TestFactory
  Stream<DynamicTest> boundOnTwoRanks() {
    return Cases.of(BoundCases.class).on(2);
  }

  @TestFactory
  Stream<DynamicTest> onTwoRanksUnderTheGuard() {
    return Cases.of(IntraCases.class, ProgramCases.class, FailureCases.class)
        .on(2, "--mca", "mca_base_guard", "true");
  }
}
