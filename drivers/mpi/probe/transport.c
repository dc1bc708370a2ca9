#include "probe.h"
#include <mpi.h>

enum { DATA_TAG, UNUSED_TAG };

int rank = -1, pairs;
static int peer_rank;

void open_transport(int expected_pairs) {
  int size;
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  pairs = expected_pairs;
  if (size != 2 * pairs)
    fail("expected a job of %d ranks, got %d: the launcher does not belong to the MPI library", 2 * pairs, size);
  peer_rank = (rank + pairs) % size;
}

void send_bytes(const void *bytes, int count) {
  stay_awake();
  MPI_Send(bytes, count, MPI_BYTE, peer_rank, DATA_TAG, MPI_COMM_WORLD);
}

void receive_bytes(void *bytes, int count) {
  stay_awake();
  MPI_Recv(bytes, count, MPI_BYTE, peer_rank, DATA_TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

void exchange_bytes(const void *out, void *in, int count) {
  stay_awake();
  MPI_Sendrecv(out, count, MPI_BYTE, peer_rank, DATA_TAG, in, count, MPI_BYTE, peer_rank, DATA_TAG, MPI_COMM_WORLD,
               MPI_STATUS_IGNORE);
}

/* A finished send may still lie in the library's queue, which only moves while the rank is inside an MPI call. */
void idle_transport(void) {
  for (;;) MPI_Recv(NULL, 0, MPI_BYTE, peer_rank, UNUSED_TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}
