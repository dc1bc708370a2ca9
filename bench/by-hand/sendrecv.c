/* The program that a researcher would time by hand: sendrecv BYTES REPEATS. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  int rank, bytes = atoi(argv[1]), repeats = atoi(argv[2]);
  char *out = calloc(bytes, 1), *in = calloc(bytes, 1);
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Barrier(MPI_COMM_WORLD);
  for (int repeat = 0; repeat < repeats; repeat++) {
    double start = MPI_Wtime();
    MPI_Sendrecv(out, bytes, MPI_BYTE, 1 - rank, 0, in, bytes, MPI_BYTE, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    printf("%d %f\n", rank, MPI_Wtime() - start);
  }
  return MPI_Finalize();
}
