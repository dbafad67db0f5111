package org.jmca.itests.objects;

import java.io.Serializable;
import mpi.MPI;
import mpi.MPIException;

/** Application code whose classes are not the library's loader's. */
public record Plugin() implements Serializable {
  public static Object roundTrip() throws MPIException {
    return MPI.COMM_WORLD.allReduceObject(new Plugin(), (first, _) -> first);
  }
}
