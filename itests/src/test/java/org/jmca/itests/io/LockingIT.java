package org.jmca.itests.io;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.jmca.itests.io.FileIT.NEW;
import static org.jmca.itests.io.FileIT.everyNth;

import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import mpi.Datatype;
import mpi.File;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import org.jmca.itests.harness.Cases;
import org.jmca.junit.MpiTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The locks that files on NFS get, on a local file. {@link NfsIT} shows what they prevent. */
class LockingIT {
  private static final int INTS = 200;

  @Test
  void everyFormOfAccessWaitsForALockOnItsBytes(@TempDir Path folder) {
    Cases.job(3, Waiting.class).mca("io_nio_locking", "always").in(folder).run().assertClean();
  }

  @MpiTest(ranks = 3, mca = "io_nio_locking=always")
  void ranksAndOpensOfOneJvmShareAFile(Intracomm world, @TempDir Path folder) throws Exception {
    String name = folder + "/data";
    int rank = world.getRank();
    try (File file = new File(world, name, NEW)) {
      file.setView(4L * rank, MPI.INT, everyNth(1, 3), "native");
      for (int round = 1; round <= 20; round++) {
        file.writeAt(0, new int[] {round, -round}, 2, MPI.INT);
        try (File second = new File(world, name, MPI.MODE_RDONLY)) {
          int[] all = new int[6];
          second.readAll(all, 6, MPI.INT);
          assertThat(all).containsExactly(round, round, round, -round, -round, -round);
        }
      }
    }
  }

  /** Ranks 0 and 1 have the file open. Rank 2 locks one int of it, for a while. */
  public static final class Waiting {
    private static final Path PATH = Path.of("data");
    private static final int LOCKED = INTS / 2;
    private static final int[] DATA = new int[INTS];

    @FunctionalInterface
    private interface Call {
      void on(File file, int rank) throws MPIException;
    }

    private Waiting() {}

    public static void main(String[] args) throws Exception {
      MPI.Init(args);
      Intracomm world = MPI.COMM_WORLD;
      Intracomm members = world.split(world.getRank() / 2, 0);
      for (Map.Entry<String, Call> call : calls().entrySet()) {
        if (world.getRank() == 2) {
          Files.write(PATH, new byte[4 * INTS]);
          world.barrier();
          holdLock(world);
        } else {
          world.barrier();
          access(world, members, call.getKey(), call.getValue());
        }
        world.barrier();
      }
      MPI.Finalize();
    }

    private static Map<String, Call> calls() {
      Map<String, Call> calls = new LinkedHashMap<>();
      calls.put("writeAt", (file, _) -> file.writeAt(0, DATA, INTS, MPI.INT));
      calls.put("iWrite", (file, _) -> file.iWrite(DATA, INTS, MPI.INT).waitFor());
      calls.put("writeAll", (file, _) -> file.writeAll(DATA, INTS, MPI.INT));
      calls.put("writeOrdered", (file, _) -> file.writeOrdered(DATA, INTS, MPI.INT));
      calls.put(
          "writeShared",
          (file, _) -> {
            file.writeShared(DATA, INTS, MPI.INT);
            file.sync();
          });
      calls.put("readAt", (file, _) -> file.readAt(0, DATA, INTS, MPI.INT));
      calls.put("setSize", (file, _) -> file.setSize(8));
      calls.put("preallocate", (file, _) -> file.preallocate(8 * INTS));
      calls.put(
          "an aggregated write",
          (file, rank) -> interleaved(file, rank).writeAll(DATA, INTS / 2, MPI.INT));
      calls.put(
          "an aggregated read",
          (file, rank) -> interleaved(file, rank).readAll(DATA, INTS / 2, MPI.INT));
      calls.put(
          "a write that goes backwards",
          (file, _) -> {
            int[] places = {LOCKED + 1, LOCKED, 0};
            Datatype backwards = Datatype.createIndexed(new int[] {1, 1, 1}, places, MPI.INT);
            backwards.commit();
            file.setView(0, MPI.INT, backwards, "native");
            file.write(DATA, 3, MPI.INT);
          });
      return calls;
    }

    private static File interleaved(File file, int rank) throws MPIException {
      file.setView(4L * rank, MPI.INT, everyNth(1, 2), "native");
      return file;
    }

    private static void access(Intracomm world, Intracomm members, String name, Call call)
        throws Exception {
      try (File file = new File(members, PATH.toString(), MPI.MODE_RDWR)) {
        world.barrier();
        world.barrier();
        // Bytes beside the lock are free.
        file.writeAt(4 * LOCKED - 4, DATA, 4, MPI.BYTE);
        file.writeAt(4 * LOCKED + 4, DATA, 4, MPI.BYTE);
        world.barrier();
        call.on(file, members.getRank());
        assertThat(Path.of("unlocking")).as("%s has waited", name).exists();
        world.barrier();
      }
    }

    private static void holdLock(Intracomm world) throws Exception {
      Files.deleteIfExists(Path.of("unlocking"));
      world.barrier();
      try (FileChannel file = FileChannel.open(PATH, READ, WRITE);
          FileLock _ = file.lock(4L * LOCKED, 4, false)) {
        world.barrier();
        world.barrier();
        // Time for an access that does not wait to show itself.
        Thread.sleep(100);
        Files.createFile(Path.of("unlocking"));
      }
      world.barrier();
    }
  }
}
