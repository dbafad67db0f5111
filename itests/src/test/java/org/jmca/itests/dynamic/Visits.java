package org.jmca.itests.dynamic;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Tools;

/**
 * Meets other jobs again and again, and checks that each leaves nothing behind. The arguments are
 * the role, the number of visits, and a client's port.
 */
public final class Visits {
  private static final int INTS = 1 << 19;
  private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(60);

  /** What a rank keeps for its peers. */
  private record Holdings(long descriptors, long sharedMappings, long threads, long tcpBuffers) {
    static Holdings now() throws IOException, MPIException {
      try (Stream<Path> open = Files.list(Path.of("/proc/self/fd"))) {
        return new Holdings(
            open.map(Visits::target).filter(to -> to.matches("socket:.*|.*/jmca-\\w+ .*")).count(),
            Files.readAllLines(Path.of("/proc/self/maps")).stream()
                .filter(line -> line.matches(".*/jmca-\\w+ .*"))
                .count(),
            Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().matches("jmca-(control|parting).*"))
                .count(),
            Tools.ofWorld().read("btl_tcp_buffer_bytes"));
      }
    }

    boolean isWithin(Holdings before) {
      // The first guest starts the server of shared files, and the control channel's timer.
      return descriptors <= before.descriptors + 1
          && sharedMappings <= before.sharedMappings
          && threads <= before.threads + 1
          && tcpBuffers == 0;
    }
  }

  private Visits() {}

  public static void main(String[] args) throws MPIException, IOException {
    MPI.Init(args);
    Intracomm world = MPI.COMM_WORLD;
    int visits = Integer.parseInt(args[1]);
    String port = args[0].equals("server") ? Intracomm.openPort() : null;
    Holdings before = Holdings.now();
    switch (args[0]) {
      case "parent" -> {
        for (int visit = 0; visit < visits; visit++) {
          String[] words = {Visits.class.getName(), "child", "1"};
          trade(world.spawn("java", words, 1, MPI.INFO_NULL, 0, null), visit);
          awaitReturnTo(before);
        }
      }
      case "child" -> trade(Intercomm.getParent(), 0);
      case "server" -> {
        System.out.println("open " + port);
        for (int visit = 0; visit < visits; visit++) {
          trade(world.accept(port, 0), visit);
        }
        awaitReturnTo(before);
        System.out.println("clean");
      }
      case "client" -> {
        SplittableRandom random = new SplittableRandom(visits);
        for (int visit = 0; visit < visits; visit++) {
          trade(world.connect(args[2], 0), visit);
          // The next visit comes before, in or after the parting.
          LockSupport.parkNanos(random.nextLong(20_000_000));
        }
        if (world.getSize() == 1) {
          awaitReturnTo(before);
        }
        if (world.getRank() == 0) {
          System.out.println("clean");
          Talk.expect(System.in.read(), -1);
        }
      }
      default -> {
        Intercomm server = world.connect(args[2], 0);
        exchange(server, 0);
        server.disconnect();
        Runtime.getRuntime().halt(9);
      }
    }
    MPI.Finalize();
  }

  private static void trade(Intercomm other, int visit) throws MPIException {
    exchange(other, visit);
    other.disconnect();
  }

  private static void exchange(Intercomm other, int visit) throws MPIException {
    for (int peer = 0; peer < other.getRemoteSize(); peer++) {
      int[] data = new int[INTS];
      Arrays.fill(data, visit + 1);
      int[] heard = new int[INTS];
      other.sendRecv(data, INTS, MPI.INT, peer, 0, heard, INTS, MPI.INT, peer, 0);
      Talk.expect(heard[0] > 0 && Arrays.stream(heard).allMatch(each -> each == heard[0]), true);
    }
  }

  private static void awaitReturnTo(Holdings before) throws IOException, MPIException {
    long end = System.nanoTime() + PATIENCE_NANOS;
    while (!Holdings.now().isWithin(before)) {
      if (System.nanoTime() - end > 0) {
        throw new AssertionError(before + " has become " + Holdings.now());
      }
      LockSupport.parkNanos(20_000_000);
    }
  }

  private static String target(Path link) {
    try {
      return Files.readSymbolicLink(link).toString();
    } catch (IOException closedMeanwhile) {
      return "";
    }
  }
}
