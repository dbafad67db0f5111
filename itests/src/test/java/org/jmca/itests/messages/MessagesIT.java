package org.jmca.itests.messages;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import mpi.MPI;
import org.jmca.itests.harness.Cases;
import org.jmca.itests.harness.Outcome;
import org.jmca.itests.ofi.Libfabrics;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Point-to-point messages between two processes. */
class MessagesIT {
  private static final Cases ALL =
      Cases.of(
          ModeCases.class,
          RequestCases.class,
          MistakeCases.class,
          ThreadCases.class,
          ShortPathCases.class,
          FloodCases.class);

  @TestFactory
  Stream<DynamicTest> overSharedMemory() {
    return ALL.on(2, "--mca", "btl", "sm", "-J-XX:TieredStopAtLevel=4");
  }

  @TestFactory
  Stream<DynamicTest> overTcp() {
    return ALL.on(2, "--mca", "btl", "tcp");
  }

  @TestFactory
  Stream<DynamicTest> overLibfabric() {
    return Stream.of("tcp;ofi_rxm", "shm")
        .flatMap(provider -> ALL.on(2, Libfabrics.options(provider)));
  }

  @TestFactory
  Stream<DynamicTest> underTheGuard() {
    return ALL.on(2, "--mca", "mca_base_guard", "true");
  }

  @TestFactory
  Stream<DynamicTest> withoutNativeAccess() {
    return Cases.of(ModeCases.class, ShortPathCases.class).underPlainJava(2);
  }

  @TestFactory
  Stream<DynamicTest> manyThreadsAndCollectivesCostLittle() {
    return Cases.of(GrowthCases.class).on(2);
  }

  @TestFactory
  @Tag("soak")
  Stream<DynamicTest> segmentsPastTwoGibibytesNeedLittleHeap() {
    return Cases.of(LargeCases.Segments.class).on(2, "-J-Xmx128m");
  }

  @TestFactory
  @Tag("soak")
  Stream<DynamicTest> arraysAndObjectsPastTwoGibibytes() {
    return Cases.of(LargeCases.OnHeap.class).on(2, "-J-Xmx9g");
  }

  @Test
  void callsBeforeInitAndAfterFinalizeNameTheCause() {
    assertThat(Cases.job(2, Lifetime.class, "early-and-late").run().assertClean().lines())
        .containsExactly("deleted in Finalize", "deleted in Finalize");
  }

  @Test
  void finalizeDeliversWhatItCanAndNamesTheRest() {
    Outcome outcome = Cases.job(2, Lifetime.class, "pending").run().assertStatus(0);
    assertThat(outcome.lines()).containsExactly("delivered");
    assertThat(outcome.err())
        .contains(
            "a send of 800000 bytes to rank 1 with tag 33",
            "a receive from any rank with tag 44",
            "a non-blocking barrier on MPI_COMM_WORLD")
        .doesNotContain("tag 1 ", "tag 2 ", "tag -", "for a collective");
  }

  @Test
  void truncationEndsTheJobWithBothSidesAndTheStack() {
    Cases.job(2, Lifetime.class, "truncation")
        .run()
        .assertStatus(MPI.ERR_TRUNCATE)
        .assertFailed("rank 0 sent 12 bytes with tag 17", "rank 1's", "8 bytes", "Lifetime.java:");
  }

  @Test
  void aFatalErrorsClassIsTheExitStatus() {
    Cases.job(2, Lifetime.class, "rank")
        .run()
        .assertStatus(MPI.ERR_RANK)
        .assertFailed("rank 1", "MPI_ERR_RANK: invalid rank", "destination 9");
  }
}
