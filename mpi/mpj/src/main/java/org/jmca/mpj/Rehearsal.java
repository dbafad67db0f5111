package org.jmca.mpj;

import java.io.IOException;
import mpi.Datatype;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Request;
import org.jmca.runtime.threads.ThreadMain;
import org.jmca.support.launch.MpjArguments;

/**
 * The two-rank job that a JVM records in order to make the start-up cache for MPJ programs. Those
 * run as processes or as threads, so each process goes on to be a job of threads.
 */
public final class Rehearsal {
  private static final int ROUNDS = 3_000;
  private static final int ROUNDS_PER_LONG = 10;
  private static final int LONG = 20_000;

  private record Kind(Object out, Object in, Datatype type) {}

  private Rehearsal() {}

  public static void main(String[] args) throws IOException {
    boolean isProcess =
        MpjArguments.PROCESSES.equals(System.getProperty(MpjArguments.DEVICE_PROPERTY));
    MPI.Init(args);
    Kind[] kinds = {
      new Kind(new double[2 * LONG], new double[2 * LONG], MPI.DOUBLE),
      new Kind(new int[2 * LONG], new int[2 * LONG], MPI.INT),
      new Kind(new long[2 * LONG], new long[2 * LONG], MPI.LONG),
      new Kind(new byte[2 * LONG], new byte[2 * LONG], MPI.BYTE)
    };
    int[] counts = {1, 1, 4, 64, 1000};
    for (int round = 0; round < ROUNDS; round++) {
      int count = round % ROUNDS_PER_LONG == 0 ? LONG : counts[round % counts.length];
      step(MPI.COMM_WORLD, kinds[round % kinds.length], count);
    }
    Object[] objects = {"rank " + MPI.COMM_WORLD.Rank()};
    MPI.COMM_WORLD.Bcast(objects, 0, 1, MPI.OBJECT, 0);
    System.out.printf("%s of %s %.1f%n", objects[0], MPI.Get_processor_name(), MPI.Wtime());
    MPI.Finalize();
    if (isProcess) {
      System.setProperty(MpjArguments.DEVICE_PROPERTY, MpjArguments.THREADS);
      ThreadMain.main(new String[] {"2", "-1", "false", Rehearsal.class.getName()});
    }
  }

  private static void step(Intracomm world, Kind kind, int count) {
    Object out = kind.out();
    Object in = kind.in();
    Datatype type = kind.type();
    int peer = 1 - world.Rank();
    if (peer == 1) {
      world.Send(out, 0, count, type, peer, 0);
    }
    world.Recv(in, 0, count, type, peer, 0);
    if (peer == 0) {
      world.Send(out, 0, count, type, peer, 0);
    }
    Request.Waitall(
        new Request[] {
          world.Irecv(in, 0, count, type, MPI.ANY_SOURCE, 1),
          world.Isend(out, 0, count, type, peer, 1)
        });
    world.Sendrecv(out, 0, count, type, peer, 2, in, 0, count, type, peer, 2);
    world.Barrier();
    world.Bcast(in, 0, count, type, 0);
    world.Reduce(out, 0, in, 0, count, type, MPI.MAX, 0);
    world.Allreduce(out, 0, in, 0, count, type, MPI.SUM);
    world.Gather(out, 0, count, type, in, 0, count, type, 0);
    world.Allgather(out, 0, count, type, in, 0, count, type);
    world.Alltoall(out, 0, count, type, in, 0, count, type);
  }
}
