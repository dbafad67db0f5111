package org.jmca.itests.osgi.app;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import mpi.File;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Session;
import mpi.Win;

/** Two ranks close sessions whose windows and files are open, and whose calls are under way. */
public final class Abandoning {
  private static final String CLOSED = "session is closed";
  private static final int LONG = 500_000;
  private static final int MODE = MPI.MODE_CREATE | MPI.MODE_RDWR;

  private Abandoning() {}

  public static void run(String file) throws Exception {
    try (Session lasting = Calls.open()) {
      Intracomm world = lasting.world().dup();
      for (int round = 0; round < 20; round++) {
        bothJustClose(file);
      }
      Checks.that(Files.size(Path.of(file)) == 8 + 4 * 100_000, "the file's size");
      oneLeavesTheOtherWaiting(world, file);
      aCollectiveIsGivenUp(world);
      try (Stream<Path> open = Files.list(Path.of("/proc/self/fd"))) {
        Checks.that(open.noneMatch(each -> Path.of(file).equals(target(each))), "an open file");
      }
      Checks.that(Calls.addUp() == 3, "the sum");
    }
  }

  /** The one that is quicker must not fail the other's last call. */
  private static void bothJustClose(String name) throws MPIException {
    try (Session session = Calls.open()) {
      Intracomm comm = session.world().dup();
      File file = new File(comm, name, MODE);
      for (Win window : windows(comm)) {
        window.fence(0);
        window.put(new int[1], 1, MPI.INT, 1 - comm.getRank(), 0L, 1, MPI.INT);
        window.fence(0);
      }
      file.writeAtAll(4L * comm.getRank(), new int[1], 1, MPI.INT);
      var _ = file.iWriteAt(8, MPI.newIntBuffer(100_000), 100_000, MPI.INT);
    }
  }

  private static void oneLeavesTheOtherWaiting(Intracomm world, String name) throws Exception {
    try (Session session = Calls.open()) {
      Intracomm comm = session.world().dup();
      File file = new File(comm, name, MODE);
      List<Win> windows = windows(comm);
      List<Win> freed = windows(comm);
      List<FutureTask<Object>> calls = new ArrayList<>();
      if (comm.getRank() == 1) {
        windows.forEach(
            window -> calls.add(Checks.blocked("rank 0 has left it", () -> window.fence(0))));
        calls.add(Checks.blocked("has left it", file::sync));
      }
      world.barrier();
      if (comm.getRank() == 1) {
        for (FutureTask<Object> call : calls) {
          call.get();
        }
        Checks.fails("has left it", file::getPositionShared);
        file.writeAt(0, new int[1], 1, MPI.INT);
        file.close();
        for (Win window : freed) {
          window.free();
        }
      }
    }
  }

  private static void aCollectiveIsGivenUp(Intracomm world) throws Exception {
    try (Session session = Calls.open()) {
      Intracomm comm = session.world().dup();
      List<Win> windows = windows(comm);
      if (comm.getRank() == 0) {
        List<FutureTask<Object>> calls =
            List.of(
                Checks.blocked(CLOSED, () -> comm.allReduce(new int[LONG], LONG, MPI.INT, MPI.SUM)),
                Checks.blocked(CLOSED, () -> windows.getFirst().fence(0)));
        session.close();
        for (FutureTask<Object> call : calls) {
          call.get();
        }
      }
      world.barrier();
      if (world.getRank() == 1) {
        Checks.fails("rank 0", () -> comm.allReduce(new int[LONG], LONG, MPI.INT, MPI.SUM));
      }
    }
  }

  /** One of osc/pt2pt and one of osc/sm. */
  private static List<Win> windows(Intracomm comm) throws MPIException {
    return List.of(
        Win.create(new int[1], 4, MPI.INFO_NULL, comm), Win.allocate(4, 4, MPI.INFO_NULL, comm));
  }

  private static Path target(Path descriptor) {
    try {
      return Files.readSymbolicLink(descriptor);
    } catch (IOException closedMeanwhile) {
      return descriptor;
    }
  }
}
