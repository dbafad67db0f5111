package org.jmca.itests.io;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import mpi.File;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import org.jmca.itests.harness.Distribution;
import org.jmca.itests.harness.Launch;
import org.jmca.itests.harness.Manual;
import org.jmca.itests.harness.Needs;
import org.jmca.itests.harness.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Files in jobs of real processes. */
class FileJobIT {
  @TempDir Path folder;

  @Test
  void openMpiReadsOurFilesAndWritesTheSameBytes() {
    Path source = Distribution.CHECKOUT.resolve("itests/src/test/c/exchange.c");
    Path program = folder.resolve("exchange");
    Launch.command(Needs.program("mpicc.openmpi"), "-o", program, source).run().assertClean();

    Launch.job(3, Exchange.class, "write").in(folder).run().assertClean();
    Launch.command(Needs.program("mpirun.openmpi"), "--allow-run-as-root", "--oversubscribe")
        .args("--mca", "oob_tcp_if_include", "lo", "--mca", "btl", "self,vader")
        .args("-n", 3, program, "native", "external32")
        .in(folder)
        .run()
        .assertStatus(0);
    Launch.job(3, Exchange.class, "read").mca("btl", "tcp").in(folder).run().assertClean();

    for (String kind : List.of("short", "int", "long", "float", "double")) {
      for (String name : List.of(kind + "-native", kind + "-external32")) {
        assertThat(folder.resolve("java-" + name))
            .hasSameBinaryContentAs(folder.resolve("c-" + name));
      }
    }
  }

  @Test
  void finalizeNamesForgottenFilesAndLosesNothing() {
    Outcome outcome = Launch.job(3, Forgetful.class).mca("mca_base_guard", true).in(folder).run();
    outcome.assertStatus(0);
    assertThat(outcome.err())
        .containsOnlyOnce("the file pending was still open at Finalize")
        .containsOnlyOnce("the file scratch was still open at Finalize")
        .contains("the file half-closed was still open at Finalize")
        .doesNotContain("still pending");
    assertThat(folder.resolve("pending")).hasContent("abc");
    assertThat(folder.resolve("half-closed")).hasContent("x".repeat(200));
    assertThat(folder.resolve("scratch")).doesNotExist();
  }

  @Test
  void aFatalHandlerEndsTheJobWithTheErrorClassInAnyLanguage() {
    Needs.that(Files.exists(Path.of("/usr/share/locale/de/LC_MESSAGES/libc.mo")), "libc-l10n");
    Launch.job(2, Fatal.class)
        .env("LC_ALL", "C.UTF-8")
        .env("LANGUAGE", "de")
        .run()
        .assertStatus(MPI.ERR_NO_SPACE)
        .assertFailed("/dev/full", "Speicherplatz");
  }

  @Test
  void theManualsProgramRuns() throws Exception {
    Path program = folder.resolve("Rows.java");
    Files.writeString(program, Manual.blocks("files.md", "java").getFirst());
    Launch.jmca("run", "-n", 2, program).in(folder).run().assertClean();
    assertThat(folder.resolve("matrix.bin")).hasSize(2 * 100 * 8 * Double.BYTES);
  }

  public static final class Forgetful {
    private Forgetful() {}

    public static void main(String[] args) throws MPIException {
      MPI.Init(args);
      Intracomm world = MPI.COMM_WORLD;
      int rank = world.getRank();
      int mode = MPI.MODE_CREATE | MPI.MODE_WRONLY;
      byte[] letter = {(byte) ('a' + rank)};
      File halfClosed = new File(world, "half-closed", mode);
      new File(world, "pending", mode).iWriteAtAll(rank, letter, 1, MPI.BYTE);
      new File(world, "scratch", mode | MPI.MODE_DELETE_ON_CLOSE).write(letter, 1, MPI.BYTE);
      // Rank 0 keeps the shared pointer, and is in Finalize by now.
      for (int i = 0; rank > 0 && i < 100; i++) {
        halfClosed.writeShared(new byte[] {'x'}, 1, MPI.BYTE);
      }
      if (rank == 1) {
        halfClosed.close();
      }
      MPI.Finalize();
    }
  }

  public static final class Fatal {
    private Fatal() {}

    public static void main(String[] args) throws MPIException {
      MPI.Init(args);
      File file = new File(MPI.COMM_WORLD, "/dev/full", MPI.MODE_WRONLY);
      file.setErrhandler(MPI.ERRORS_ARE_FATAL);
      file.writeAll(new byte[1], 1, MPI.BYTE);
    }
  }
}
