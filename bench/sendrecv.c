/* What a user would start by hand for one cell: ten calls of 32 KiB. */
#include <mpi.h>

int main(void) {
  static char out[32768], in[32768];
  int rank;
  MPI_Init(0, 0);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (int call = 0; call < 10; call++)
    MPI_Sendrecv(out, sizeof out, MPI_BYTE, !rank, 0, in, sizeof in, MPI_BYTE, !rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  return MPI_Finalize();
}
