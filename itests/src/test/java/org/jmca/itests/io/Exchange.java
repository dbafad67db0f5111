package org.jmca.itests.io;

import java.lang.reflect.Array;
import java.util.Objects;
import mpi.Datatype;
import mpi.File;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/** Writes files named java-*, or reads those named c-*. {@code exchange.c} does the reverse. */
public final class Exchange {
  private static final int COUNT = 600;
  private static final int BLOCK = 3;

  private Exchange() {}

  public static void main(String[] args) throws MPIException {
    MPI.Init(args);
    short[] shorts = new short[COUNT];
    int[] ints = new int[COUNT];
    long[] longs = new long[COUNT];
    float[] floats = new float[COUNT];
    double[] doubles = new double[COUNT];
    for (int i = 0; i < COUNT; i++) {
      int value = 1000 * MPI.COMM_WORLD.getRank() + i - 300;
      shorts[i] = (short) value;
      ints[i] = value * 70001;
      longs[i] = value * 5000000003L;
      floats[i] = value / 8.0f;
      doubles[i] = value / 3.0;
    }
    boolean writes = args[0].equals("write");
    for (String datarep : new String[] {"native", "external32"}) {
      exchange(writes, datarep, MPI.SHORT, Short.BYTES, shorts);
      exchange(writes, datarep, MPI.INT, Integer.BYTES, ints);
      exchange(writes, datarep, MPI.LONG, Long.BYTES, longs);
      exchange(writes, datarep, MPI.FLOAT, Float.BYTES, floats);
      exchange(writes, datarep, MPI.DOUBLE, Double.BYTES, doubles);
    }
    MPI.Finalize();
  }

  private static void exchange(
      boolean writes, String datarep, Datatype type, int width, Object values) throws MPIException {
    Intracomm world = MPI.COMM_WORLD;
    Class<?> kind = values.getClass().componentType();
    String name = (writes ? "java-" : "c-") + kind + "-" + datarep;
    Datatype block = Datatype.createContiguous(BLOCK, type);
    Datatype filetype = Datatype.createResized(block, 0, world.getSize() * BLOCK * width);
    filetype.commit();
    int mode = writes ? MPI.MODE_CREATE | MPI.MODE_WRONLY : MPI.MODE_RDONLY;
    try (File file = new File(world, name, mode)) {
      file.setView(5 + (long) world.getRank() * BLOCK * width, type, filetype, datarep);
      if (writes) {
        file.writeAll(values, COUNT, type);
      } else {
        Object in = Array.newInstance(kind, COUNT);
        file.readAll(in, COUNT, type);
        if (!Objects.deepEquals(in, values)) {
          throw new AssertionError(name + " holds other values");
        }
      }
    }
  }
}
