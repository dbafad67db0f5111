/* The C twin of work/Cold.java: the same calls on the same data, with no warm-up. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define WORLD MPI_COMM_WORLD
#define IGNORE MPI_STATUS_IGNORE
enum { STEPS = 20000, HALO = 64, LONGEST = 1 << 18, SHORT_ROUNDS = 1000, LONG_ROUNDS = 50, SHORT = 2048 };

static int rank, peer;

static void require(int holds) {
  if (!holds) MPI_Abort(WORLD, 1);
}

static void round_trip(void *out, void *in, int count, MPI_Datatype type) {
  if (rank == 1) MPI_Recv(in, count, type, peer, 0, WORLD, IGNORE);
  MPI_Send(out, count, type, peer, 0, WORLD);
  if (rank == 0) MPI_Recv(in, count, type, peer, 0, WORLD, IGNORE);
}

static void short_job(void) {
  double edge[HALO] = {0}, halo[HALO], residual = rank + 1, total;
  MPI_Request pending[2];
  MPI_Status statuses[2];
  MPI_Barrier(WORLD);
  double began = MPI_Wtime();
  for (int step = 0; step < STEPS; step++) round_trip(edge, halo, 1, MPI_DOUBLE);
  double between = MPI_Wtime();
  for (int step = 0; step < STEPS; step++) {
    edge[0] = step;
    MPI_Irecv(halo, HALO, MPI_DOUBLE, peer, 1, WORLD, &pending[0]);
    MPI_Isend(edge, HALO, MPI_DOUBLE, peer, 1, WORLD, &pending[1]);
    MPI_Waitall(2, pending, statuses);
    MPI_Allreduce(&residual, &total, 1, MPI_DOUBLE, MPI_SUM, WORLD);
    require(halo[0] == step && total == 3);
  }
  if (rank == 0) printf("%g %g\n", (between - began) / STEPS, (MPI_Wtime() - between) / STEPS);
}

static void sizes(void) {
  int *out = malloc(2 * LONGEST * sizeof *out), *in = calloc(2 * LONGEST, sizeof *in);
  for (int i = 0; i < 2 * LONGEST; i++) out[i] = rank + 1;
  for (int count = 1; count <= LONGEST; count *= 4) {
    for (int round = 0; round < (count <= SHORT ? SHORT_ROUNDS : LONG_ROUNDS); round++) {
      round_trip(out, in, count, MPI_INT);
      require(in[count - 1] == peer + 1);
      MPI_Bcast(in, count, MPI_INT, round % 2, WORLD);
      MPI_Allreduce(out, in, count, MPI_INT, MPI_SUM, WORLD);
      require(in[count - 1] == 3);
      MPI_Gather(out, count, MPI_INT, in, count, MPI_INT, 0, WORLD);
      MPI_Alltoall(out, count, MPI_INT, in, count, MPI_INT, WORLD);
      require(in[0] == 1 && in[2 * count - 1] == 2);
    }
  }
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(WORLD, &rank);
  peer = 1 - rank;
  if (!strcmp(argv[1], "short")) short_job();
  else if (!strcmp(argv[1], "sizes")) sizes();
  else MPI_Barrier(WORLD);
  return MPI_Finalize();
}
