#include "probe.h"

int rank = -1, pairs;
const struct carrier *carrier;

#ifdef NO_MPI

void open_transport(int expected_pairs) { fail("this probe was built without MPI"); }
void send_bytes(const void *bytes, int count) { abort(); }
void receive_bytes(void *bytes, int count) { abort(); }
void exchange_bytes(const void *out, void *in, int count) { abort(); }
void idle_transport(void) {
  for (;;) pause();
}

#else
#include <mpi.h>

enum { DATA_TAG, UNUSED_TAG, NOTE_TAG };

static int peer_rank;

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
  while (pairs == 0) pause();
  wake_by(1e300);
  for (;;) MPI_Recv(NULL, 0, MPI_BYTE, peer_rank, UNUSED_TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

/* Streams over MPI. Each host's last rank has the one stream of large messages. The others each talk to all of the
 * other host's, which gives 49 connections for the price of 14 ranks. */

static int mpi_is_large(int stream) { return rank % pairs == pairs - 1; }
static int mpi_is_open(int stream) { return 1; }
static int first_peer(void) { return mpi_is_large(0) ? peer_rank : rank < pairs ? pairs : 0; }
static int mpi_open_streams(const char *arguments) { return mpi_is_large(0) ? 1 : pairs - 1; }

static void mpi_post_note(int stream, struct note note) {
  /* A buffer comes round again only after its message has been answered. */
  static char messages[MAX_STREAMS][WIDEST_WINDOW][LARGE_MESSAGE_BYTES];
  static unsigned posted[MAX_STREAMS];
  char *message = messages[stream][posted[stream]++ % WIDEST_WINDOW];
  MPI_Request request;
  /* By its second message a stream has its connection. */
  if (!mpi_is_large(stream) && posted[stream] == 2) resume_pacing_all();
  memcpy(message, &note, sizeof note);
  MPI_Isend(message, ntohl(note.bytes), MPI_BYTE, first_peer() + stream, NOTE_TAG, MPI_COMM_WORLD, &request);
  MPI_Request_free(&request);
}

static int mpi_await_note(struct note *note, double deadline) {
  static char message[LARGE_MESSAGE_BYTES];
  static MPI_Request request;
  static int awaited;
  MPI_Status status;
  int arrived;
  if (!awaited++) MPI_Irecv(message, sizeof message, MPI_BYTE, MPI_ANY_SOURCE, NOTE_TAG, MPI_COMM_WORLD, &request);
  stay_awake();
  wake_by(deadline);
  do MPI_Test(&request, &arrived, &status);
  while (!arrived && now() < deadline);
  if (!arrived) return -1;
  awaited = 0;
  memcpy(note, message, sizeof *note);
  return status.MPI_SOURCE - first_peer();
}

static struct segments mpi_count_segments(int large) {
  /* For a stream that never got to its second message. */
  if (!mpi_is_large(0)) resume_pacing_all();
  return large == mpi_is_large(0) ? count_all_segments() : (struct segments){0};
}

void open_transport(int expected_pairs) {
  static const struct carrier over_mpi = {mpi_open_streams, mpi_is_open,    mpi_is_large,
                                          mpi_post_note,    mpi_await_note, mpi_count_segments};
  int size;
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  pairs = expected_pairs;
  if (size != 2 * pairs)
    fail("expected a job of %d ranks, got %d: the launcher does not belong to the MPI library", 2 * pairs, size);
  peer_rank = (rank + pairs) % size;
  carrier = &over_mpi;
}

#endif
