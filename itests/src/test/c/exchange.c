/* The C twin of org.jmca.itests.io.Exchange: writes files named c-*, and reads those named java-*. */
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { COUNT = 600, BLOCK = 3 };

static int rank, size;

static void check(int holds, const char *what) {
  if (!holds) {
    fprintf(stderr, "rank %d: failed on %s\n", rank, what);
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
}

static void exchange(const char *kind, const char *datarep, MPI_Datatype type, const void *values) {
  char name[64], in[COUNT * 8];
  int width;
  MPI_Datatype block, filetype;
  MPI_File file;
  MPI_Type_size(type, &width);
  MPI_Type_contiguous(BLOCK, type, &block);
  MPI_Type_create_resized(block, 0, size * BLOCK * width, &filetype);
  MPI_Type_commit(&filetype);
  for (int writes = 0; writes < 2; writes++) {
    snprintf(name, sizeof name, "%s-%s-%s", writes ? "c" : "java", kind, datarep);
    int mode = writes ? MPI_MODE_CREATE | MPI_MODE_WRONLY : MPI_MODE_RDONLY;
    check(!MPI_File_open(MPI_COMM_WORLD, name, mode, MPI_INFO_NULL, &file), name);
    check(!MPI_File_set_view(file, 5 + rank * BLOCK * width, type, filetype, datarep, MPI_INFO_NULL), name);
    if (writes) {
      check(!MPI_File_write_all(file, values, COUNT, type, MPI_STATUS_IGNORE), name);
    } else {
      check(!MPI_File_read_all(file, in, COUNT, type, MPI_STATUS_IGNORE), name);
      check(!memcmp(in, values, COUNT * width), name);
    }
    check(!MPI_File_close(&file), name);
  }
}

int main(int argc, char **argv) {
  int16_t shorts[COUNT];
  int32_t ints[COUNT];
  int64_t longs[COUNT];
  float floats[COUNT];
  double doubles[COUNT];
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  for (int i = 0; i < COUNT; i++) {
    int value = 1000 * rank + i - 300;
    shorts[i] = value, ints[i] = value * 70001, longs[i] = value * 5000000003;
    floats[i] = value / 8.0f, doubles[i] = value / 3.0;
  }
  for (int i = 1; i < argc; i++) {
    exchange("short", argv[i], MPI_INT16_T, shorts);
    exchange("int", argv[i], MPI_INT32_T, ints);
    exchange("long", argv[i], MPI_INT64_T, longs);
    exchange("float", argv[i], MPI_FLOAT, floats);
    exchange("double", argv[i], MPI_DOUBLE, doubles);
  }
  return MPI_Finalize();
}
