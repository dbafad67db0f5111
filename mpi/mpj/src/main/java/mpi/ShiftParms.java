package mpi;

/** The partners of a shift. Past an edge that is not periodic, each is {@link MPI#PROC_NULL}. */
public final class ShiftParms {
  public int rank_source;
  public int rank_dest;

  ShiftParms(int source, int dest) {
    rank_source = source;
    rank_dest = dest;
  }
}
