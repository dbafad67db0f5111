/* The C twin of work/WindowMeasures.java, included by worker.c. */
static MPI_Win win;
static double *own;

/* Returns how many rounds this rank runs. */
static long open_window(int n, long rounds) {
  /* MPICH 4.0 misplaces a window whose size is no multiple of 16 bytes. */
  MPI_Win_allocate((n + n % 2) * sizeof *own, sizeof *own, MPI_INFO_NULL, WORLD, &own, &win);
  for (int i = 0; i < n; i++) own[i] = value(1, i);
  MPI_Win_lock_all(0, win);
  begin(n);
  return rank == 0 ? rounds : 0;
}

static double close_window(void) {
  MPI_Win_unlock_all(win);
  MPI_Win_free(&win);
  return elapsed;
}

static double put(int n, long rounds) {
  for (long r = open_window(n, rounds); r > 0; r--) {
    MPI_Put(out, n, MPI_DOUBLE, 1, 0, n, MPI_DOUBLE, win);
    MPI_Win_flush(1, win);
  }
  end();
  MPI_Win_sync(win);
  memcpy(in, own, n * sizeof *own);
  if (rank == 1) expect_from(0, 0, 0, n);
  return close_window();
}

static double get(int n, long rounds) {
  for (long r = open_window(n, rounds); r > 0; r--) {
    MPI_Get(in, n, MPI_DOUBLE, 1, 0, n, MPI_DOUBLE, win);
    MPI_Win_flush(1, win);
  }
  end();
  if (rank == 0) expect_from(1, 0, 0, n);
  return close_window();
}

static double fetchandop(int n, long rounds) {
  for (long r = open_window(n, rounds); r > 0; r--) {
    MPI_Fetch_and_op(out, in, MPI_DOUBLE, 1, 0, MPI_SUM, win);
    MPI_Win_flush(1, win);
  }
  end();
  if (rank == 0) expect(0, value(1, 0) + (rounds - 1) * value(0, 0));
  return close_window();
}
