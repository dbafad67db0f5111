import java.io.File;
import java.lang.management.ManagementFactory;
import mpi.*;

/** Ways to begin and end, of which the last argument picks one. */
public class Endings {
  public static void main(String[] args) throws Exception {
    String scene = args[args.length - 1];
    String host = MPI.Get_processor_name();
    MPI.initThread(MPI.THREAD_SINGLE, 0, args);
    MPI.Init(args);
    Check.equal(MPI.Get_processor_name(), host);
    Intracomm world = MPI.COMM_WORLD;
    int rank = world.Rank();
    switch (scene) {
      case "again" -> again(args, world);
      case "omitted" -> swap(world, 128 << 10, args[2].equals("niodev"));
      case "early" -> {
        if (rank == 0) {
          world.Recv(new int[1], 0, 1, MPI.INT, 1, 0);
        }
      }
      case "worker" -> {
        Thread.ofPlatform().start(() -> world.Send(new int[1], 0, 1, MPI.INT, 7, 0)).join();
        MPI.Finalize();
      }
      case "again alone" -> {
        MPI.Finalize();
        if (rank == 1) {
          MPI.Init(args);
        }
      }
      case "gives up" -> {
        if (rank == 1) {
          System.exit(0);
        }
        while (world.Iprobe(1, 0) == null) {
          Thread.sleep(10);
        }
      }
      default -> {
        MPI.Finalize();
        swap(world, 1, false);
        if (scene.equals("exit") && rank == 1) {
          System.exit(3);
        }
      }
    }
    System.out.println("done " + rank);
    if (scene.equals("again") && rank == 0) {
      System.exit(0);
    }
  }

  /** Between processes, MPJ Express buffers so much that both may send first. */
  private static void swap(Intracomm world, int bytes, boolean sendsFirst) {
    byte[] data = new byte[bytes];
    int other = world.Size() - 1 - world.Rank();
    data[bytes - 1] = (byte) world.Rank();
    if (sendsFirst) {
      world.Send(data, 0, bytes, MPI.BYTE, other, 0);
      data[bytes - 1] = -1;
      world.Recv(data, 0, bytes, MPI.BYTE, other, 0);
    } else {
      world.Sendrecv_replace(data, 0, bytes, MPI.BYTE, other, 0, other, 0);
    }
    Check.equal(data[bytes - 1], (byte) other);
  }

  /** Each round leaves a message and a communicator behind, which the next must not meet. */
  private static void again(String[] args, Intracomm world) throws Exception {
    int size = world.Size();
    long before = 0;
    for (int round = 0; round < 200; round++) {
      Check.equal(MPI.COMM_WORLD.Size(), size);
      int[] got = new int[1];
      int other = size - 1 - world.Rank();
      world.Sendrecv(Check.ints(round), 0, 1, MPI.INT, other, 0, got, 0, 1, MPI.INT, other, 0);
      Check.equal(got[0], round);
      world.Send(Check.ints(-1), 0, 1, MPI.INT, other, 0);
      Intracomm copy = (Intracomm) world.clone();
      for (int i = 0; i < 20; i++) {
        copy.Allreduce(Check.ints(1), 0, got, 0, 1, MPI.INT, MPI.SUM);
      }
      MPI.COMM_WORLD = (Intracomm) MPI.COMM_SELF;
      MPI.Finalize();
      Check.equal(MPI.Initialized(), false);
      before = round == 10 ? resources() : before;
      MPI.Init(args);
    }
    Check.refused("already", () -> MPI.Init(args));
    long growth = resources() - before;
    if (growth > 50) {
      throw new AssertionError(growth + " more threads, descriptors and shared files");
    }
    MPI.Finalize();
  }

  private static long resources() throws Exception {
    File maps = new File("/proc/self/maps");
    long threads = ManagementFactory.getThreadMXBean().getThreadCount();
    if (!maps.exists()) {
      return threads;
    }
    long shared =
        java.nio.file.Files.readAllLines(maps.toPath()).stream()
            .filter(line -> line.contains(" rw-s "))
            .count();
    return threads + shared + new File("/proc/self/fd").list().length;
  }
}
