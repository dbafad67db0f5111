package org.jmca.itests.check;

import java.nio.IntBuffer;
import mpi.CartComm;
import mpi.Datatype;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Message;
import mpi.Request;

/** Wrong programs for two ranks. A comment names each line that a report should point to. */
public final class Mistakes {
  private final Intracomm world;
  private final boolean first;
  private final int[] ints = new int[8];

  Mistakes(Intracomm world) throws MPIException {
    this.world = world;
    this.first = world.getRank() == 0;
  }

  public static void main(String[] args) throws Exception {
    MPI.Init(args);
    // A program that would go on after errors is ended all the same.
    MPI.COMM_WORLD.setErrhandler(MPI.ERRORS_RETURN);
    Mistakes.class.getDeclaredMethod(args[0]).invoke(new Mistakes(MPI.COMM_WORLD));
    MPI.Finalize();
  }

  void collectives() throws MPIException {
    if (first) {
      world.barrier(); // @barrier
    } else {
      world.bcast(ints, 1, MPI.INT, 0); // @bcast
    }
  }

  void roots() throws MPIException {
    world.bcast(ints, 1, MPI.INT, world.getRank()); // @roots
  }

  void rootsOfTwoGroups() throws MPIException {
    Intercomm both = world.createIntercomm(MPI.COMM_SELF, 0, first ? 1 : 0, 0);
    both.bcast(ints, 1, MPI.INT, MPI.ROOT); // @two-roots
  }

  void counts() throws MPIException {
    world.allReduce(ints, first ? 3 : 4, MPI.INT, MPI.SUM); // @counts
  }

  void operations() throws MPIException {
    IntBuffer values = MPI.newIntBuffer(1);
    world.iAllReduce(values, 1, MPI.INT, first ? MPI.SUM : MPI.MAX).waitFor(); // @operations
  }

  void signatures() throws MPIException {
    world.bcast(first ? ints : new float[2], 2, first ? MPI.INT : MPI.FLOAT, 0); // @signatures
  }

  void varyingCounts() throws MPIException {
    int[] counts = {1, 3};
    world.gatherv(ints, 1, MPI.INT, new int[4], counts, new int[] {0, 1}, MPI.INT, 0); // @gatherv
  }

  void scatteredCounts() throws MPIException {
    int[] counts = first ? new int[] {1, 3} : new int[] {3, 1};
    world.reduceScatter(ints, new int[4], counts, MPI.INT, MPI.SUM); // @reduceScatter
  }

  void neighbours() throws MPIException {
    CartComm line = world.createCart(new int[] {2}, new boolean[] {false}, false);
    int count = first ? 1 : 2;
    line.neighborAllGather(ints, count, MPI.INT, new int[4], count, MPI.INT); // @neighbours
  }

  void types() throws MPIException {
    if (first) {
      world.send(ints, 2, MPI.INT, 1, 7); // @send
    } else {
      world.recv(new double[4], 4, MPI.DOUBLE, MPI.ANY_SOURCE, MPI.ANY_TAG); // @recv
    }
  }

  void typesOfProbedStruct() throws MPIException {
    if (first) {
      Datatype[] parts = {MPI.INT, MPI.FLOAT};
      Datatype pair = Datatype.createStruct(new int[] {1, 1}, new int[] {0, 4}, parts);
      pair.commit();
      world.send(new byte[8], 1, pair, 1, 7); // @struct
    } else {
      Message message = new Message();
      message.mProbe(0, 7, world);
      message.mRecv(ints, 2, MPI.INT); // @mRecv
    }
  }

  void typesOfBufferedSend() throws MPIException {
    if (first) {
      world.bSend(ints, 2, MPI.INT, 1, 7); // @bSend
    } else {
      world.recv(new float[2], 2, MPI.FLOAT, 0, 7);
    }
  }

  void changedBuffer() throws MPIException {
    if (first) {
      IntBuffer values = MPI.newIntBuffer(4);
      Request request = world.iSend(values, 4, MPI.INT, 1, 7); // @iSend
      values.put(3, 1);
      request.waitFor(); // @waitFor
    } else {
      world.recv(ints, 4, MPI.INT, 0, 7);
    }
  }

  void overlap() throws MPIException {
    if (first) {
      IntBuffer values = MPI.newIntBuffer(8);
      world.iRecv(values, 4, MPI.INT, 1, 1); // @lower
      world.iRecv(MPI.slice(values, 3), 4, MPI.INT, 1, 2); // @upper
    }
  }

  void overlappingRows() throws MPIException {
    if (first) {
      int[][] matrix = new int[2][2];
      world.iRecv(matrix, 1, 1); // @matrix
      world.iRecv(matrix, 1, 2); // @again
    }
  }

  void readySend() throws MPIException {
    if (first) {
      world.rSend(ints, 1, MPI.INT, 1, 7); // @rSend
    }
    world.barrier();
  }

  void unfinished() throws MPIException {
    if (first) {
      world.send(ints, 5, MPI.INT, 1, 8); // @unreceived
      world.iRecv(MPI.newIntBuffer(1), 1, MPI.INT, 1, 9); // @pending
    }
  }

  void leaks() throws MPIException {
    world.dup(); // @dup
    for (int i = 0; i < 3; i++) {
      Datatype.createContiguous(2, MPI.INT); // @contiguous
    }
    world.sendInit(MPI.newIntBuffer(1), 1, MPI.INT, 0, 0); // @sendInit
    if (first) {
      world.iSend(MPI.newIntBuffer(1), 1, MPI.INT, 1, 7); // @forgotten
    } else {
      world.recv(ints, 1, MPI.INT, 0, 7);
    }
  }

  void reliesOnBuffering() throws MPIException {
    world.send(ints, 1, MPI.INT, first ? 1 : 0, 7); // @headOn
    world.recv(ints, 1, MPI.INT, first ? 1 : 0, 7);
  }

  void typesAcrossSwaps() throws Exception {
    if (first) {
      world.send(ints, 2, MPI.INT, 1, 7);
      world.send(ints, 2, MPI.INT, 1, 7); // @beforeSwap
    }
    pause();
    if (!first) {
      world.recv(ints, 2, MPI.INT, 0, 7);
      world.recv(new float[2], 2, MPI.FLOAT, 0, 7);
    }
  }

  void rootsAfterStart() throws Exception {
    if (first) {
      world.send(new float[2], 2, MPI.FLOAT, 1, 7);
    }
    pause();
    // The message from before the start must not be taken for this one.
    if (first) {
      world.send(ints, 2, MPI.INT, 1, 7);
    }
    world.barrier();
    if (!first) {
      world.recv(new float[2], 2, MPI.FLOAT, 0, 7);
      world.recv(ints, 2, MPI.INT, 0, 7);
    }
    roots();
  }

  private void pause() throws Exception {
    world.barrier();
    if (first) {
      System.out.println("ready");
      System.in.read();
    }
    world.barrier();
  }
}
