package org.jmca.itests.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import org.junit.jupiter.api.Test;

class CasesIT {
  static final class Mixed {
    private Mixed() {}

    static void a(Intracomm world) throws MPIException {
      assertThat(world.getRank()).as("the first fault").isZero();
    }

    static void b(Intracomm world) throws MPIException {
      world.barrier();
    }

    static void c(Intracomm world) throws MPIException {
      world.send(new int[1], 1, MPI.INT, world.getRank(), 0);
    }

    static void d() {
      System.err.println("a stray word");
    }
  }

  @Test
  void aFailureHidesNoOtherAndBlamesNoOther() {
    assertThat(
            Cases.of(Mixed.class)
                .on(2)
                .map(test -> String.valueOf(catchThrowable(test.getExecutable()::execute))))
        .satisfiesExactly(
            a -> assertThat(a).contains("Mixed.a", "the first fault"),
            b -> assertThat(b).isEqualTo("null"),
            c -> assertThat(c).contains("Mixed.c", "left by"),
            d -> assertThat(d).isEqualTo("null"),
            end -> assertThat(end).contains("the job's end", "a stray word"));
  }
}
