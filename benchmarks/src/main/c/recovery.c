/* The peer of benchmarks/Recovery.java, for Open MPI 5. */
#include <mpi.h>
#include <mpi-ext.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static long long now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1000000000LL + time.tv_nsec;
}

int main(int argc, char **argv) {
  int rank, size, sum, one = 1;
  MPI_Init(&argc, &argv);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  int is_victim = rank == atoi(argv[1]);
  for (int call = 0; call < 2000; call++) {
    MPI_Allreduce(&one, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  }
  long long death = now() + 500000000;
  MPI_Allreduce(MPI_IN_PLACE, &death, 1, MPI_LONG_LONG, MPI_MAX, MPI_COMM_WORLD);
  do {
    if (is_victim && now() >= death) raise(SIGKILL);
  } while (MPI_Allreduce(&one, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD) == MPI_SUCCESS);

  MPI_Comm survivors;
  MPIX_Comm_revoke(MPI_COMM_WORLD);
  MPIX_Comm_shrink(MPI_COMM_WORLD, &survivors);
  if (MPI_Allreduce(&one, &sum, 1, MPI_INT, MPI_SUM, survivors) != MPI_SUCCESS || sum != size - 1) {
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  long long slowest = now() - death;
  MPI_Allreduce(MPI_IN_PLACE, &slowest, 1, MPI_LONG_LONG, MPI_MAX, survivors);
  MPI_Comm_rank(survivors, &rank);
  if (rank == 0) {
    printf("%lld\n", slowest / 1000000);
    fflush(stdout);
  }
  MPI_Finalize();
  return 0;
}
