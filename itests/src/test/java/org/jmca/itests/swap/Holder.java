package org.jmca.itests.swap;

import static org.jmca.itests.swap.Traffic.check;

import java.nio.IntBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import mpi.File;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Session;
import mpi.Win;
import org.jmca.runtime.Rank;
import org.jmca.runtime.RankOptions;

/** Works on two windows and a file until a signal file appears, and then once on new ones. */
public final class Holder {
  private Holder() {}

  public static void main(String[] args) throws Exception {
    Rank rank = Rank.start(RankOptions.ofProcess());
    Session session = Session.over(rank, rank::close);
    Loaders loaders = new Loaders(rank);
    Path signal = Path.of(args[0]);
    hold(session.world(), signal, "first");
    System.out.println("collected " + loaders.awaitCollection());
    session.world().barrier();
    hold(session.world(), signal, "second");
    session.close();
  }

  private static void hold(Intracomm world, Path signal, String name) throws MPIException {
    int self = world.getRank();
    int other = 1 - self;
    IntBuffer exposed = MPI.newIntBuffer(1);
    Win created = new Win(exposed, 1, 1, MPI.INFO_NULL, world);
    Win allocated = new Win(4, 4, MPI.INFO_NULL, world, null, Win.FLAVOR_PRIVATE);
    File file =
        new File(world, signal.resolveSibling(name).toString(), MPI.MODE_CREATE | MPI.MODE_RDWR);
    System.out.println("holding the " + name);
    int[] stop = {0};
    for (int round = 1; stop[0] == 0; round++) {
      for (Win window : List.of(created, allocated)) {
        int[] back = new int[1];
        window.fence(0);
        window.put(new int[] {round}, 1, MPI.INT, other, 0L, 1, MPI.INT);
        window.fence(0);
        window.get(back, 1, MPI.INT, other, 0L, 1, MPI.INT);
        window.fence(0);
        check(back[0] == round, "a window's value");
      }
      file.writeAt(4L * self, new int[] {round}, 1, MPI.INT);
      file.readAt(4L * self, stop, 1, MPI.INT);
      check(stop[0] == round, "the file's value");
      LockSupport.parkNanos(2_000_000);
      stop[0] = Files.exists(signal) ? 1 : 0;
      world.allReduce(stop, 1, MPI.INT, MPI.MAX);
    }
    file.close();
    allocated.free();
    created.free();
  }
}
