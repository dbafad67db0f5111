package org.jmca.itests.net;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import mpi.Info;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/** Uses what a job on one host has, and says what it finds. Then it spawns on gamma. */
public final class Roaming {
  private Roaming() {}

  public static void main(String[] args) throws MPIException, IOException {
    MPI.Init(args);
    Intercomm parent = Intercomm.getParent();
    if (!parent.isNull()) {
      Exchanges.round(parent.merge(true), 0);
      System.out.println("child on " + MPI.getProcessorName());
      MPI.Finalize();
      return;
    }
    Intracomm world = MPI.COMM_WORLD;
    String input = new String(System.in.readAllBytes(), UTF_8);
    System.out.printf(
        "%s %s/%s %s %s %s <%s>%n",
        MPI.getProcessorName(),
        System.getenv("OMPI_COMM_WORLD_LOCAL_RANK"),
        System.getenv("OMPI_COMM_WORLD_LOCAL_SIZE"),
        System.getenv("PASSED"),
        Path.of("").toAbsolutePath().getFileName(),
        List.of(args),
        input);
    Info where = new Info();
    where.set("host", "gamma");
    Exchanges.round(
        world.spawn("java", new String[] {Roaming.class.getName()}, 1, where, 0, null).merge(false),
        0);
    MPI.Finalize();
  }
}
