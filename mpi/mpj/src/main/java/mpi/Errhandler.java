package mpi;

/** A way to handle errors. With either of the two, as in MPJ Express, a failed call throws. */
public final class Errhandler {
  Errhandler() {}
}
