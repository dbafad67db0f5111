/* The C twin of work/Worker.java and work/Measures.java: the same calls on the same data. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define WORLD MPI_COMM_WORLD
#define IGNORE MPI_STATUS_IGNORE
enum { WINDOW = 64, SIDE = 1024, BACKLOG = 10000, PLATE = 512 };

static int rank, size, peer;
static double *out, *in;
static double started, elapsed;

static double value(int owner, long i) { return owner + i % 1000 + 1; }

static void expect(long i, double wanted) {
  if (in[i] != wanted) {
    fprintf(stderr, "rank %d: element %ld is %f, not %f\n", rank, i, in[i], wanted);
    MPI_Abort(WORLD, 1);
  }
}

static void expect_from(int owner, long first, long source, long n) {
  for (long i = 0; i < n; i++) expect(first + i, value(owner, source + i));
}

static void begin(long length) {
  static long capacity = -1;
  if (length != capacity) {
    free(out);
    free(in);
    out = malloc(length * sizeof *out + 1);
    in = malloc(length * sizeof *in + 1);
    capacity = length;
  }
  for (long i = 0; i < length; i++) out[i] = value(rank, i), in[i] = 0;
  MPI_Barrier(WORLD);
  started = MPI_Wtime();
}

static double end(void) {
  MPI_Barrier(WORLD);
  return elapsed = MPI_Wtime() - started;
}

static void exchange(int n, MPI_Datatype type) {
  if (rank == 0) MPI_Send(out, n, type, peer, 0, WORLD);
  MPI_Recv(in, n, type, peer, 0, WORLD, IGNORE);
  if (rank == 1) MPI_Send(out, n, type, peer, 0, WORLD);
}

static void acknowledge(void) {
  if (rank == 0) MPI_Recv(in, 0, MPI_DOUBLE, peer, 1, WORLD, IGNORE);
  else MPI_Send(out, 0, MPI_DOUBLE, peer, 1, WORLD);
}

static double pingpong(int n, long rounds) {
  begin(n);
  for (long r = 0; r < rounds; r++) exchange(n, MPI_DOUBLE);
  double seconds = end();
  expect_from(peer, 0, 0, n);
  return seconds / 2;
}

static double stream(int n, long rounds) {
  MPI_Request requests[WINDOW];
  MPI_Status statuses[WINDOW];
  begin(n);
  for (long r = 0; r < rounds; r++) {
    for (int w = 0; w < WINDOW; w++) {
      if (rank == 0) MPI_Isend(out, n, MPI_DOUBLE, peer, 0, WORLD, &requests[w]);
      else MPI_Irecv(in, n, MPI_DOUBLE, peer, 0, WORLD, &requests[w]);
    }
    MPI_Waitall(WINDOW, requests, statuses);
    acknowledge();
  }
  double seconds = end();
  if (rank == 1) expect_from(peer, 0, 0, n);
  return seconds / WINDOW;
}

static double burst(int n, long rounds) {
  begin(n);
  for (long r = 0; r < rounds; r++) {
    for (int w = 0; w < WINDOW; w++) {
      if (rank == 0) MPI_Send(out, n, MPI_DOUBLE, peer, 0, WORLD);
      else MPI_Recv(in, n, MPI_DOUBLE, peer, 0, WORLD, IGNORE);
    }
    acknowledge();
  }
  double seconds = end();
  if (rank == 1) expect_from(peer, 0, 0, n);
  return seconds / WINDOW;
}

static double unexpected(int n, long rounds) {
  begin(n);
  for (long r = 0; r < rounds; r++) {
    if (rank == 0) for (int t = 0; t < BACKLOG; t++) MPI_Send(out, n, MPI_DOUBLE, peer, t + 2, WORLD);
    else for (int t = BACKLOG - 1; t >= 0; t--) MPI_Recv(in, n, MPI_DOUBLE, peer, t + 2, WORLD, IGNORE);
    acknowledge();
  }
  double seconds = end();
  if (rank == 1) expect_from(peer, 0, 0, n);
  return seconds;
}

static double column(int n, long rounds) {
  MPI_Datatype type;
  MPI_Type_vector(SIDE, 1, SIDE, MPI_DOUBLE, &type);
  MPI_Type_commit(&type);
  begin(SIDE * SIDE);
  for (long r = 0; r < rounds; r++) exchange(1, type);
  double seconds = end();
  for (long row = 0; row < SIDE; row++) expect_from(peer, row * SIDE, row * SIDE, 1);
  MPI_Type_free(&type);
  return seconds / 2;
}

static double barrier(int n, long rounds) {
  begin(0);
  for (long r = 0; r < rounds; r++) MPI_Barrier(WORLD);
  return end();
}

static double bcast(int n, long rounds) {
  begin(n);
  for (long r = 0; r < rounds; r++)
    for (int root = 0; root < 2; root++) MPI_Bcast(rank == root ? out : in, n, MPI_DOUBLE, root, WORLD);
  double seconds = end();
  expect_from(peer, 0, 0, n);
  return seconds / 2;
}

static double allreduce(int n, long rounds) {
  begin(n);
  for (long r = 0; r < rounds; r++) MPI_Allreduce(out, in, n, MPI_DOUBLE, MPI_SUM, WORLD);
  double seconds = end();
  for (long i = 0; i < n; i++) expect(i, value(0, i) + value(1, i));
  return seconds;
}

static double allgather(int n, long rounds) {
  begin(2L * n);
  for (long r = 0; r < rounds; r++) MPI_Allgather(out, n, MPI_DOUBLE, in, n, MPI_DOUBLE, WORLD);
  double seconds = end();
  for (int owner = 0; owner < 2; owner++) expect_from(owner, (long) owner * n, 0, n);
  return seconds;
}

static double alltoall(int n, long rounds) {
  begin(2L * n);
  for (long r = 0; r < rounds; r++) MPI_Alltoall(out, n, MPI_DOUBLE, in, n, MPI_DOUBLE, WORLD);
  double seconds = end();
  for (int owner = 0; owner < 2; owner++) expect_from(owner, (long) owner * n, (long) rank * n, n);
  return seconds;
}

/* Jacobi steps on half of a plate whose temperature is linear, and must therefore stay so. */
static double relax(long rounds, int exchanges) {
  enum { ROWS = PLATE / 2 };
  static double plates[2][ROWS + 2][PLATE];
  for (int p = 0; p < 2; p++)
    for (int i = 0; i < ROWS + 2; i++)
      for (int j = 0; j < PLATE; j++) plates[p][i][j] = rank * ROWS + i + j;
  int edge = rank == 0 ? ROWS : 1, halo = rank == 0 ? ROWS + 1 : 0;
  begin(1);
  for (long r = 0; r < rounds; r++) {
    double (*now)[PLATE] = plates[r & 1], (*next)[PLATE] = plates[~r & 1];
    if (exchanges) {
      now[halo][1] = -1;
      MPI_Sendrecv(now[edge], PLATE, MPI_DOUBLE, peer, 0, now[halo], PLATE, MPI_DOUBLE, peer, 0, WORLD, IGNORE);
    }
    for (int i = 1; i <= ROWS; i++)
      for (int j = 1; j < PLATE - 1; j++)
        next[i][j] = 0.25 * (now[i - 1][j] + now[i + 1][j] + now[i][j - 1] + now[i][j + 1]);
  }
  double seconds = end();
  in[0] = plates[rounds & 1][edge][1];
  expect(0, rank * ROWS + edge + 1);
  return seconds;
}

static double heat(int n, long rounds) { return relax(rounds, 1); }

static double plate(int n, long rounds) { return relax(rounds, 0); }

#include "files.h"
#include "windows.h"

static const struct { const char *name; double (*run)(int, long); } MEASURES[] = {
  {"pingpong", pingpong}, {"stream", stream}, {"burst", burst}, {"unexpected", unexpected},
  {"column", column}, {"barrier", barrier}, {"bcast", bcast}, {"allreduce", allreduce},
  {"allgather", allgather}, {"alltoall", alltoall}, {"heat", heat}, {"plate", plate},
  {"writeall", writeall}, {"put", put}, {"get", get}, {"fetchandop", fetchandop},
};

int main(int argc, char **argv) {
  char path[4096], name[32], kind[32];
  long bytes, rounds;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(WORLD, &rank);
  MPI_Comm_size(WORLD, &size);
  peer = rank ^ 1;
  folder = argv[1];
  snprintf(path, sizeof path, "%s/%d", argv[1], rank);
  FILE *orders = fopen(path, "r");
  while (orders && fscanf(orders, "%31s %ld %ld %31s", name, &bytes, &rounds, kind) == 4) {
    size_t m = 0;
    while (m < sizeof MEASURES / sizeof *MEASURES && strcmp(MEASURES[m].name, name)) m++;
    if (m == sizeof MEASURES / sizeof *MEASURES) MPI_Abort(WORLD, 2);
    double seconds = MEASURES[m].run(bytes / sizeof(double), rounds);
    MPI_Barrier(WORLD);
    if (rank == 0) printf("result %.9e 0 %.9e\n", seconds / rounds, elapsed / rounds), fflush(stdout);
  }
  return MPI_Finalize();
}
