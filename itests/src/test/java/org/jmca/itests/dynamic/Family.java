package org.jmca.itests.dynamic;

import static org.jmca.itests.dynamic.Talk.expect;
import static org.jmca.itests.dynamic.Talk.expectError;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import mpi.Info;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/** Spawns copies of itself. The first argument names the story, for parents and children alike. */
public final class Family {
  private static final String SELF = Family.class.getName();
  private static final int BUFFERED = 200_000;

  private Family() {}

  public static void main(String[] args) throws MPIException {
    MPI.Init(args);
    Intercomm parent = Intercomm.getParent();
    if (parent.isNull()) {
      asParent(args);
    } else {
      asChild(parent, args);
    }
    MPI.Finalize();
    if (args[0].equals("late-failure") && args.length > 1) {
      System.exit(5);
    }
  }

  private static void asParent(String[] args) throws MPIException {
    Intracomm world = MPI.COMM_WORLD;
    switch (args[0]) {
      case "multiple" -> spawnMultiple(args[1]);
      case "refusals" -> refusals();
      case "cannot" -> {
        world.setErrhandler(MPI.ERRORS_RETURN);
        System.out.println(expectError(MPI.ERR_SPAWN, () -> spawn(SELF, 1, "x")));
      }
      case "siblings" -> {
        Intracomm withFirst = spawn(SELF, 1, "siblings", "first").merge(false);
        Intercomm second = spawn(SELF, 1, "siblings", "second");
        Talk.fully(second.createIntercomm(withFirst, 0, 0, 7), false);
      }
      case "undelivered" -> {
        Intercomm child = spawn(SELF, 1, args);
        MPI.attachBuffer(new byte[2 * BUFFERED]);
        child.bSend(new byte[BUFFERED], BUFFERED, MPI.BYTE, 0, 0);
        child.free();
      }
      case "late-failure" -> spawn(SELF, 1, args[0], "child").disconnect();
      case "swap" -> trafficUntil(spawn(SELF, 2, args), false, Path.of(args[1]));
      default -> {
        Intercomm children = spawn(SELF, 2, args);
        System.out.println("ready " + ProcessHandle.current().pid());
        children.recv(new int[1], 1, MPI.INT, 0, 0);
      }
    }
  }

  private static void asChild(Intercomm parent, String[] args) throws MPIException {
    Intracomm world = MPI.COMM_WORLD;
    switch (args[0]) {
      case "multiple" -> {
        System.out.println(
            "child %d/%d app %s %s %s %s"
                .formatted(
                    world.getRank(),
                    world.getSize(),
                    world.getAttr(MPI.APPNUM),
                    List.of(args),
                    System.getenv("GIFT"),
                    Files.exists(Path.of("only-here"))));
        expect(parent.getName(), "MPI_COMM_PARENT");
        Talk.fully(parent, true);
        Talk.throughWindowAndFile(parent, true, System.getenv("SHARED_FILE"));
        parent.disconnect();
        expect(Intercomm.getParent().isNull(), true);
      }
      case "siblings" -> {
        boolean first = args[1].equals("first");
        Intracomm group = first ? parent.merge(true) : world;
        Talk.fully(parent.createIntercomm(group, 0, 0, 7), !first);
      }
      case "undelivered" -> {
        LockSupport.parkNanos(1_500_000_000); // Longer than Finalize waits within one job.
        int count = parent.recv(new byte[BUFFERED], BUFFERED, MPI.BYTE, 0, 0).getCount(MPI.BYTE);
        System.out.println("got " + count);
      }
      case "late-failure" -> parent.disconnect();
      case "swap" -> trafficUntil(parent, true, Path.of(args[1]));
      case "child-throws" -> {
        expect(world.getRank(), 0);
        world.barrier();
      }
      default -> world.recv(new int[1], 1, MPI.INT, MPI.ANY_SOURCE, 0);
    }
  }

  private static void spawnMultiple(String folder) throws MPIException {
    Info hints = new Info();
    hints.set("wdir", folder);
    hints.set("env", "GIFT=a b");
    int[] codes = {-1, -1, -1};
    int root = MPI.COMM_WORLD.getSize() - 1;
    boolean isRoot = MPI.COMM_WORLD.getRank() == root;
    Intercomm children =
        MPI.COMM_WORLD.spawnMultiple(
            isRoot ? new String[] {"java", SELF} : null,
            new String[][] {{SELF, "multiple", ":", "$x y"}, {"multiple"}},
            new int[] {1, 2},
            new Info[] {hints, MPI.INFO_NULL},
            root,
            codes);
    expect(Arrays.toString(codes), "[0, 0, 0]");
    Talk.fully(children, false);
    Talk.throughWindowAndFile(children, false, System.getenv("SHARED_FILE"));
    children.disconnect();
  }

  private static void refusals() throws MPIException {
    MPI.COMM_WORLD.setErrhandler(MPI.ERRORS_RETURN);
    int[] codes = new int[2];
    System.out.println(
        expectError(MPI.ERR_SPAWN, () -> MPI.COMM_WORLD.spawn("absent", null, 2, null, 0, codes)));
    expect(codes[1], MPI.ERR_SPAWN);
    System.out.println(expectError(MPI.ERR_SPAWN, () -> spawn("true", 1)));
    expectError(MPI.ERR_ARG, () -> spawn(SELF, 0));
    MPI.COMM_WORLD.barrier();
  }

  /** Each round also makes a communicator, which the two jobs must choose modules for alike. */
  private static void trafficUntil(Intercomm inter, boolean second, Path stop) throws MPIException {
    Intracomm all = inter.merge(second);
    for (int round = 0; Talk.sum(all, Files.exists(stop) ? 1 : 0) == 0; round++) {
      try (Intracomm ring = all.dup()) {
        Talk.shift(ring, 1 + round % (all.getSize() - 1), round % 3 == 0 ? 50_000 : 1, round);
        expect(Talk.sum(ring, 1), all.getSize());
      }
      if (round % 20 == 0 && all.getRank() == 0) {
        System.out.println("round " + round);
      }
    }
  }

  private static Intercomm spawn(String command, int count, String... args) throws MPIException {
    return MPI.COMM_WORLD.spawn(command, args, count, MPI.INFO_NULL, 0, null);
  }
}
