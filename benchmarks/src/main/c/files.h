/* The C twin of work/FileMeasures.java. It is part of worker.c. */
static const char *folder;

static void checked(int code) {
  if (code != MPI_SUCCESS) MPI_Abort(WORLD, 1);
}

static MPI_File open_round(long round, int mode) {
  char name[4096];
  MPI_File file;
  snprintf(name, sizeof name, "%s/data%ld", folder, round);
  checked(MPI_File_open(WORLD, name, mode, MPI_INFO_NULL, &file));
  return file;
}

static double writeall(int total, long rounds) {
  enum { PIECE = 8 };
  int n = total / 2;
  MPI_Datatype pieces;
  MPI_Type_vector(n / PIECE, PIECE, 2 * PIECE, MPI_DOUBLE, &pieces);
  MPI_Type_commit(&pieces);
  begin(n);
  for (long r = 0; r < rounds; r++) {
    MPI_File file = open_round(r, MPI_MODE_CREATE | MPI_MODE_WRONLY);
    checked(MPI_File_set_view(file, rank * PIECE * sizeof *out, MPI_DOUBLE, pieces, "native", MPI_INFO_NULL));
    checked(MPI_File_write_all(file, out, n, MPI_DOUBLE, IGNORE));
    checked(MPI_File_close(&file));
  }
  double seconds = end();
  MPI_Type_free(&pieces);

  long first = (long) rank * n;
  for (long r = 0; r < rounds; r++) {
    MPI_File file = open_round(r, MPI_MODE_RDONLY | MPI_MODE_DELETE_ON_CLOSE);
    checked(MPI_File_read_at(file, first * sizeof *in, in, n, MPI_DOUBLE, IGNORE));
    checked(MPI_File_close(&file));
  }
  /* A library may delete the file after some ranks have returned from the close. */
  MPI_Barrier(WORLD);
  for (long i = 0; i < n; i += PIECE) {
    long piece = (first + i) / PIECE;
    expect_from(piece % 2, i, piece / 2 * PIECE, PIECE);
  }
  return seconds;
}
