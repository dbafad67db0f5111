package org.jmca.itests.osc;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.MemorySegment;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Session;
import mpi.Win;
import org.jmca.itests.harness.Distribution;
import org.jmca.itests.harness.Launch;
import org.jmca.itests.harness.Running;
import org.jmca.runtime.Rank;
import org.jmca.shaded.osgi.framework.FrameworkUtil;
import org.jmca.spi.osc.OscComponent;
import org.junit.jupiter.api.Test;

/** Windows that are in use while the components under them are replaced or stopped. */
class WindowSwapIT {
  private static final int LONGS = 40_000;

  @Test
  void openWindowsKeepTheirModulesAndNewOnesSelectAfresh() {
    try (Running job = Launch.job(2, Traffic.class).mca("mca_base_guard", true).start()) {
      job.awaitLines("using sm and pt2pt", 1);
      for (String component : List.of("osc-pt2pt", "pml-ob1", "btl-sm")) {
        job.ctl("update", Distribution.component(component));
      }
      job.ctl("stop", "btl/sm");
      job.ctl("stop", "osc/sm");
      assertThat(draining(job))
          .anyMatch(line -> line.contains("pt2pt"))
          .anyMatch(line -> line.contains("sm"));

      job.type("\n");
      job.awaitLines("using pt2pt and pt2pt", 1);
      assertThat(draining(job)).isEmpty();
      job.type("\n");
      job.await().assertClean();
    }
  }

  @Test
  void aBundleThatOneContainerStopsFailsItsWindowsOnEveryMember() {
    List<String> lines =
        Launch.job(2, Stopper.class).withNothingLinked().run().assertClean().lines();
    for (String component : List.of("osc/sm", "osc/pt2pt")) {
      assertThat(lines)
          .anyMatch(
              line ->
                  line.matches("0 MPI_ERR_WIN.*the container has stopped " + component + ".*jar.*"))
          .anyMatch(
              line -> line.matches("1 MPI_ERR_WIN.*container of rank 0 has stopped " + component));
    }
  }

  private static List<String> draining(Running job) {
    return job.ctl("list").lines().filter(line -> line.contains("draining")).toList();
  }

  /** Adds to its peer's values and checks the former ones, until a line is typed; twice. */
  public static final class Traffic {
    private Traffic() {}

    public static void main(String[] args) throws Exception {
      MPI.Init(args);
      run(MPI.COMM_WORLD);
      run(MPI.COMM_WORLD);
      MPI.Finalize();
    }

    private static void run(Intracomm world) throws Exception {
      try (Win allocated = Win.allocate(8L * LONGS, 8, MPI.INFO_NULL, world);
          Win created =
              Win.create(MemorySegment.ofArray(new long[LONGS]), 8, MPI.INFO_NULL, world)) {
        if (world.getRank() == 0) {
          System.out.printf(
              "using %s and %s%n", allocated.getInfo().get("osc"), created.getInfo().get("osc"));
        }
        boolean[] typed = {false};
        for (int round = 0; !typed[0]; round++) {
          addOne(allocated, 1 - world.getRank(), round);
          addOne(created, 1 - world.getRank(), round);
          typed[0] = world.getRank() == 0 && System.in.available() > 0 && System.in.read() == '\n';
          world.bcast(typed, 1, MPI.BOOLEAN, 0);
          Thread.sleep(1);
        }
      }
    }

    private static void addOne(Win win, int peer, int round) throws MPIException {
      long[] ones = new long[LONGS];
      long[] former = new long[LONGS];
      Arrays.fill(ones, 1);
      win.lock(MPI.LOCK_EXCLUSIVE, peer, 0);
      win.getAccumulate(
          ones, LONGS, MPI.LONG, former, LONGS, MPI.LONG, peer, 0, LONGS, MPI.LONG, MPI.SUM);
      win.unlock(peer);
      win.fence(0);
      if (Arrays.stream(former).anyMatch(value -> value != round)) {
        throw new IllegalStateException("round " + round + " of " + win + " went wrong");
      }
    }
  }

  /** Rank 0 stops a window's bundle, as its container's shell would, while rank 1 is in a fence. */
  public static final class Stopper {
    private Stopper() {}

    public static void main(String[] args) throws Exception {
      MPI.Init(args);
      Intracomm world = MPI.COMM_WORLD;
      for (Win win :
          List.of(Win.allocate(8, 1, MPI.INFO_NULL, world), new Win(MPI.INFO_NULL, world))) {
        win.setErrhandler(MPI.ERRORS_RETURN);
        if (world.getRank() == 0) {
          Object component =
              rankOf(world)
                  .mca()
                  .open(OscComponent.FRAMEWORK)
                  .instance(win.getInfo().get("osc"))
                  .component();
          FrameworkUtil.getBundle(component.getClass()).stop();
        }
        try {
          win.fence(0);
        } catch (MPIException failed) {
          System.out.println(world.getRank() + " " + failed.getMessage());
        }
        win.free();
      }
      MPI.Finalize();
    }

    private static Rank rankOf(Intracomm world) throws ReflectiveOperationException {
      Field session = Class.forName("mpi.CommHandle").getDeclaredField("session");
      Method rank = Session.class.getDeclaredMethod("rank");
      session.setAccessible(true);
      rank.setAccessible(true);
      return (Rank) rank.invoke(session.get(world));
    }
  }
}
