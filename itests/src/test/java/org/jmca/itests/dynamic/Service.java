package org.jmca.itests.dynamic;

import static org.jmca.itests.dynamic.Talk.expect;

import java.io.IOException;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/** A server for a number of clients, or one of its clients, which finds it by name. */
public final class Service {
  private static final String NAME = "a service/with any ../ characters";

  private Service() {}

  public static void main(String[] args) throws MPIException, IOException {
    MPI.Init(args);
    Intracomm world = MPI.COMM_WORLD;
    if (args[0].equals("server")) {
      serve(world, Integer.parseInt(args[1]));
    } else if (args[0].equals("forgiving-server")) {
      world.setErrhandler(MPI.ERRORS_RETURN);
      try {
        serve(world, 1);
      } catch (MPIException lost) {
        System.out.println("caught");
      }
    } else {
      String port = args.length > 1 ? args[1] : Intracomm.lookupName(NAME);
      Intercomm server = world.connect(port, 0);
      if (args[0].equals("dying-client")) {
        Runtime.getRuntime().halt(9);
      }
      Talk.fully(server, true);
      server.disconnect();
      System.out.println("served " + ProcessHandle.current().pid());
      if (args[0].equals("lingering-client")) {
        expect(System.in.read(), -1);
      }
    }
    MPI.Finalize();
  }

  private static void serve(Intracomm world, int clients) throws MPIException {
    int root = world.getSize() - 1;
    String port = null;
    if (world.getRank() == root) {
      port = Intracomm.openPort();
      Intracomm.publishName(NAME, port);
      System.out.println("open " + port);
    }
    for (int served = 0; served < clients; served++) {
      Intercomm client = world.accept(port, root);
      Talk.fully(client, false);
      client.disconnect();
    }
  }
}
