package org.jmca.benchmarks.work;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import mpi.Datatype;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/**
 * A rank that takes orders from a named pipe, and uses no processor between them. An order is a
 * measure, a size in bytes, a number of rounds and a kind of buffer. Rank 0 answers with the
 * seconds and the bytes of garbage of one operation, and the seconds of one round.
 */
public final class Worker {
  private static final int OTHER_ROUNDS = 5_000;

  private Worker() {}

  public static void main(String[] args) throws MPIException, IOException {
    MPI.Init(args);
    Intracomm world = MPI.COMM_WORLD;
    if (world.getSize() == 2) {
      sendOtherKinds(world);
    }
    Bench bench = new Bench(world);
    Measures measures = new Measures(world, bench, Path.of(args[0]));
    Path pipe = Path.of(args[0], Integer.toString(world.getRank()));
    try (BufferedReader orders = Files.newBufferedReader(pipe)) {
      for (String line = orders.readLine(); line != null; line = orders.readLine()) {
        String[] order = line.split(" ", -1);
        long rounds = Long.parseLong(order[2]);
        bench.useDirectBuffers(order[3].equals("direct"));
        double share = measures.run(order[0], Integer.parseInt(order[1]) / Double.BYTES, rounds);
        world.barrier();
        if (world.getRank() == 0) {
          double round = bench.seconds() / rounds;
          double garbage = bench.garbage() * share / rounds;
          System.out.println("result " + round * share + " " + garbage + " " + round);
        }
      }
    }
    MPI.Finalize();
  }

  /** Gives the compiler the profile of a real program, which sends more than one kind of thing. */
  private static void sendOtherKinds(Intracomm world) throws MPIException {
    record Kind(Object buffer, Datatype type) {}
    Datatype strided = Datatype.createVector(2, 1, 2, MPI.INT);
    strided.commit();
    List<Kind> kinds =
        List.of(
            new Kind(new int[8], MPI.INT),
            new Kind(new long[8], MPI.LONG),
            new Kind(new byte[8], MPI.BYTE),
            new Kind(new float[8], MPI.FLOAT),
            new Kind(MPI.newIntBuffer(8), MPI.INT),
            new Kind(MPI.newByteBuffer(8), MPI.BYTE),
            new Kind(MPI.slice(new int[9], 1), MPI.INT),
            new Kind(new int[8], strided));
    int peer = world.getRank() ^ 1;
    for (int round = 0; round < OTHER_ROUNDS; round++) {
      Kind kind = kinds.get(round % kinds.size());
      world.send(kind.buffer(), 2, kind.type(), peer, round);
      world.recv(kind.buffer(), 2, kind.type(), round % 3 == 0 ? MPI.ANY_SOURCE : peer, round);
      world.bcast(kind.buffer(), 2, kind.type(), round % 2);
      if (kind.type() != strided) {
        world.allReduce(kind.buffer(), 2, kind.type(), MPI.MAX);
      }
    }
    strided.free();
  }
}
