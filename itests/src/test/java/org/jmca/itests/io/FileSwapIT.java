package org.jmca.itests.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jmca.itests.io.FileIT.NEW;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import mpi.Datatype;
import mpi.File;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import org.jmca.base.Components;
import org.jmca.itests.harness.Distribution;
import org.jmca.itests.harness.Launch;
import org.jmca.itests.harness.Running;
import org.jmca.junit.MpiTest;
import org.jmca.runtime.Rank;
import org.jmca.spi.io.IoComponent;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A file that is being written while the components under it are replaced. */
class FileSwapIT {
  private static final int RANKS = 3;
  private static final int INTS_PER_ROUND = 200;

  @Test
  void anOpenFileKeepsItsModuleAndLosesNothing(@TempDir Path folder) throws IOException {
    Launch launch = Launch.job(RANKS, Writer.class).mca("mca_base_guard", true).in(folder);
    try (Running job = launch.start()) {
      job.awaitLines("writing", 1);
      for (String component : new String[] {"io-nio", "pml-ob1", "btl-sm", "coll-tuned"}) {
        job.ctl("update", Distribution.component(component));
      }
      assertThat(job.ctl("list").lines()).anyMatch(FileSwapIT::isDrainingNio);

      job.type("\n");
      job.awaitLines("writing", 2);
      assertThat(job.ctl("list").lines()).noneMatch(FileSwapIT::isDrainingNio);
      job.type("\n");
      job.await().assertClean();
    }
    for (String name : new String[] {"old", "new"}) {
      IntBuffer stored = ByteBuffer.wrap(Files.readAllBytes(folder.resolve(name))).asIntBuffer();
      assertThat(stored.capacity()).isPositive();
      while (stored.hasRemaining()) {
        assertThat(stored.position()).isEqualTo(stored.get());
      }
    }
  }

  /** A container that stops a bundle closes its modules, whatever they are in the middle of. */
  @MpiTest(ranks = RANKS)
  void aModuleClosedOnOneRankFailsTheCallOnAll(Intracomm world, Rank rank, @TempDir Path folder)
      throws Exception {
    int[] values = new int[50_000];
    for (int trial = 0; trial < 20; trial++) {
      File file = new File(world, folder + "/data", NEW);
      file.setView(4L * world.getRank(), MPI.INT, FileIT.everyNth(1, RANKS), "native");
      if (world.getRank() == trial % RANKS) {
        Executor soon = CompletableFuture.delayedExecutor(trial, TimeUnit.MILLISECONDS);
        try (Components<IoComponent> io = rank.mca().open(IoComponent.FRAMEWORK)) {
          soon.execute(io.selections().getFirst()::close);
        }
      }
      FileErrorsIT.fails(
          MPI.ERR_IO,
          "io/nio",
          () -> {
            while (true) {
              file.writeAtAll(0, values, values.length, MPI.INT);
              file.readAtAll(0, values, values.length, MPI.INT);
            }
          });
      FileErrorsIT.fails(MPI.ERR_IO, "io/nio", file::close);
    }
  }

  private static boolean isDrainingNio(String line) {
    return line.contains("nio") && line.contains("draining");
  }

  /** Writes the numbers from 0 up to one file and then another, each until a line is typed. */
  public static final class Writer {
    private Writer() {}

    public static void main(String[] args) throws Exception {
      MPI.Init(args);
      fill(MPI.COMM_WORLD, "old");
      fill(MPI.COMM_WORLD, "new");
      MPI.Finalize();
    }

    private static void fill(Intracomm world, String name) throws Exception {
      int rank = world.getRank();
      try (File file = new File(world, name, NEW)) {
        file.setView(4L * rank, MPI.INT, everyThird(), "external32");
        int[] values = new int[INTS_PER_ROUND];
        boolean[] typed = {false};
        for (int round = 0; !typed[0]; round++) {
          for (int i = 0; i < values.length; i++) {
            values[i] = (round * values.length + i) * RANKS + rank;
          }
          // Atomic rounds go through rank 0's lock, and the others are aggregated.
          file.setAtomicity(round % 2 == 1);
          file.iWriteAll(values, values.length, MPI.INT).waitFor();
          if (rank == 0) {
            System.out.print(round == 0 ? "writing\n" : "");
            typed[0] = System.in.available() > 0 && System.in.read() == '\n';
          }
          Thread.sleep(2);
          world.bcast(typed, 1, MPI.BOOLEAN, 0);
        }
      }
    }

    private static Datatype everyThird() throws MPIException {
      Datatype type = Datatype.createResized(MPI.INT, 0, RANKS * Integer.BYTES);
      type.commit();
      return type;
    }
  }
}
