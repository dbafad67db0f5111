package org.jmca.benchmarks.work;

import static mpi.MPI.DOUBLE;

import java.nio.file.Path;
import mpi.Datatype;
import mpi.File;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/** The timed loop on a file. {@code files.h} has the same one. */
final class FileMeasures {
  private static final int PIECE = 8;

  private FileMeasures() {}

  /** Two ranks fill a new file of {@code total} doubles in alternate pieces, from open to close. */
  static double writeAll(Intracomm world, Bench bench, Path folder, int total, long rounds)
      throws MPIException {
    int n = total / 2;
    Datatype pieces = Datatype.createVector(n / PIECE, PIECE, 2 * PIECE, DOUBLE);
    pieces.commit();
    long start = (long) world.getRank() * PIECE * Double.BYTES;
    bench.begin(n);
    for (long round = 0; round < rounds; round++) {
      try (File file = new File(world, name(folder, round), MPI.MODE_CREATE | MPI.MODE_WRONLY)) {
        file.setView(start, DOUBLE, pieces, "native");
        file.writeAll(bench.out(), n, DOUBLE);
      }
    }
    bench.end();
    pieces.free();

    int first = world.getRank() * n;
    for (long round = 0; round < rounds; round++) {
      int mode = MPI.MODE_RDONLY | MPI.MODE_DELETE_ON_CLOSE;
      try (File file = new File(world, name(folder, round), mode)) {
        file.readAt((long) first * Double.BYTES, bench.in(), n, DOUBLE);
      }
    }
    for (int i = 0; i < n; i += PIECE) {
      int piece = (first + i) / PIECE;
      bench.expectFrom(piece % 2, i, piece / 2 * PIECE, PIECE);
    }
    return 1;
  }

  private static String name(Path folder, long round) {
    return folder.resolve("data" + round).toString();
  }
}
