package org.jmca.itests.dynamic;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.jmca.itests.dynamic.Talk.expect;
import static org.jmca.itests.dynamic.Talk.expectError;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.util.Random;
import java.util.concurrent.FutureTask;
import mpi.Info;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/** Ports and names within one job of four ranks. */
public final class PortCases {
  private PortCases() {}

  public static void main(String[] args) throws Exception {
    MPI.Init(args);
    MPI.COMM_WORLD.setErrhandler(MPI.ERRORS_RETURN);
    twoHalvesOfAJobMeetByName();
    aConnectThatCannotSucceedFailsOnEveryRank();
    closingAPortEndsTheWaitAtIt();
    if (MPI.COMM_WORLD.getRank() == 0) {
      aNameIsPublishedOnceAndWithdrawnForItsOwnPortOnly();
    }
    randomAndCutInputLeavesAPortServing();
    if (args[0].equals("--threads")) {
      Talk.Call spawn = () -> MPI.COMM_WORLD.spawn("true", null, 1, null, 0, null);
      expect(expectError(MPI.ERR_SPAWN, spawn).contains("without --threads"), true);
    }
    MPI.Finalize();
  }

  private static void twoHalvesOfAJobMeetByName() throws MPIException {
    Intracomm world = MPI.COMM_WORLD;
    boolean client = world.getRank() > 0;
    Intracomm half = world.split(client ? 1 : 0, 0);
    String port = client ? null : Intracomm.openPort(MPI.INFO_NULL);
    if (!client) {
      Intracomm.publishName("halves", MPI.INFO_NULL, port);
    }
    world.barrier();
    Intercomm inter =
        client
            ? half.connect(Intracomm.lookupName("halves", MPI.INFO_NULL), MPI.INFO_NULL, 2)
            : half.accept(port, MPI.INFO_NULL, 0);
    Talk.fully(inter, client);
    inter.disconnect();
    expect(inter.isNull(), true);
  }

  private static void aNameIsPublishedOnceAndWithdrawnForItsOwnPortOnly() throws MPIException {
    expect(Intercomm.getParent().isNull(), true);
    expectError(MPI.ERR_NAME, () -> Intracomm.lookupName("once"));
    Intracomm.publishName("once", "first");
    expectError(MPI.ERR_SERVICE, () -> Intracomm.publishName("once", "second"));
    expectError(MPI.ERR_SERVICE, () -> Intracomm.unpublishName("once", "second"));
    expect(Intracomm.lookupName("once"), "first");
    Intracomm.unpublishName("once", MPI.INFO_NULL, "first");
    expectError(MPI.ERR_NAME, () -> Intracomm.lookupName("once"));
    expectError(MPI.ERR_SERVICE, () -> Intracomm.unpublishName("once", "first"));
  }

  private static void aConnectThatCannotSucceedFailsOnEveryRank() throws MPIException {
    Intracomm world = MPI.COMM_WORLD;
    String port = Intracomm.openPort();
    String guessed = port.replaceFirst("/\\p{XDigit}{32}/", "/" + "0".repeat(32) + "/");
    expect(expectError(MPI.ERR_PORT, () -> world.connect(guessed, 0)).contains("not open"), true);
    expectError(MPI.ERR_PORT, () -> world.accept(guessed, 1));
    expectError(MPI.ERR_PORT, () -> world.connect("junk", 0));
    expectError(MPI.ERR_PORT, () -> world.connect(null, 0));
    Info brief = new Info();
    brief.set("timeout", "0");
    expect(expectError(MPI.ERR_PORT, () -> world.connect(port, brief, 0)).contains("nobody"), true);
    Intracomm.closePort(port);
    expectError(MPI.ERR_PORT, () -> world.connect(port, 1));
    expectError(MPI.ERR_PORT, () -> Intracomm.closePort(port));
  }

  private static void closingAPortEndsTheWaitAtIt() throws Exception {
    String port = Intracomm.openPort();
    FutureTask<String> accept =
        new FutureTask<>(() -> expectError(MPI.ERR_PORT, () -> MPI.COMM_WORLD.accept(port, 0)));
    Thread.ofPlatform().start(accept);
    Intracomm.closePort(port);
    expect(accept.get().contains("closed"), true);
  }

  private static void randomAndCutInputLeavesAPortServing() throws Exception {
    if (MPI.COMM_WORLD.getRank() > 0) {
      MPI.COMM_WORLD.barrier();
      Talk.fully(MPI.COMM_SELF.connect(Intracomm.lookupName("fuzzed"), 0), true);
      return;
    }
    String port = Intracomm.openPort();
    Intracomm.publishName("fuzzed", port);
    Random random = new Random(7);
    for (int round = 0; round < 200; round++) {
      byte[] junk = new byte[random.nextInt(round % 10 == 0 ? 5000 : 80)];
      random.nextBytes(junk);
      String greeting = new String[] {"", "jmcactl1", "jmcajob1"}[round % 3];
      // At most the port's nonce, and never its proof or an answer.
      expect(replyTo(port, greeting, junk) <= 16, true);
    }
    MPI.COMM_WORLD.barrier();
    for (int caller = 1; caller < MPI.COMM_WORLD.getSize(); caller++) {
      Talk.fully(MPI.COMM_SELF.accept(port, 0), false);
    }
  }

  private static int replyTo(String port, String greeting, byte[] junk) throws IOException {
    int number = Integer.parseInt(port.substring(port.lastIndexOf('/') + 1));
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), number)) {
      try {
        socket.getOutputStream().write(greeting.getBytes(US_ASCII));
        socket.getOutputStream().write(junk);
        socket.shutdownOutput();
        return socket.getInputStream().readAllBytes().length;
      } catch (SocketException reset) {
        return 0;
      }
    }
  }
}
