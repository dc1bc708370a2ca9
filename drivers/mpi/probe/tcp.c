/* Streams over plain sockets, for hosts whose MPIs can't talk. Both hosts listen on one port. The first one dials; if
 * nothing has come of that after a moment, the second dials too. */
#include "probe.h"
#include <netinet/tcp.h>

#define SECOND_DIALS_AFTER_SECONDS 0.7
/* Until one gets through. A firewall should not see a flood. */
#define SCOUTS 4
#define DIAL_GAP_SECONDS 0.008
#define REDIAL_SECONDS 0.25
#define GREETING_SECONDS 15
#define TOKEN_BYTES 24

enum stage { UNUSED, DIALLING, GREETING, OPEN };

static struct connection {
  enum stage stage;
  int descriptor, dialled, stream;
  double began;
  /* The head of the message that is coming in, and how many of its bytes have. */
  char head[TOKEN_BYTES + 1];
  unsigned taken;
} connections[MAX_STREAMS];

static struct connection *stream_connection[MAX_STREAMS];
static char has_carried[MAX_STREAMS], has_carried_large[MAX_STREAMS];
static int listening = -1, wanted_streams, open_count, got_through, was_called;
static double next_dial;
static struct sockaddr_in peer_address = {.sin_family = AF_INET};
/* The job's name and the sender's end. It tells the peer from any other program at that port. */
static char greeting[TOKEN_BYTES + 1];

static int pending_dials(void) {
  int count = 0;
  for (struct connection *each = connections; each < connections + MAX_STREAMS; each++)
    count += each->dialled && (each->stage == DIALLING || each->stage == GREETING);
  return count;
}

static void adopt(int descriptor, int dialled) {
  struct connection *connection = connections;
  while (connection < connections + MAX_STREAMS && connection->stage != UNUSED) connection++;
  if (connection == connections + MAX_STREAMS) return (void)close(descriptor);
  setsockopt(descriptor, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
  *connection = (struct connection){dialled ? DIALLING : GREETING, descriptor, dialled, -1, now()};
}

static void hang_up(struct connection *connection) {
  if (connection->stage == OPEN) stream_connection[connection->stream] = NULL;
  else if (connection->dialled) next_dial = now() + REDIAL_SECONDS;
  close(connection->descriptor);
  connection->stage = UNUSED;
}

/* Dials if it is time, and returns when to think of it again. */
static double dial_peer(void) {
  int wanted = got_through ? wanted_streams - open_count : SCOUTS;
  if (!peer_address.sin_port || (was_called && (rank == 1 || !got_through)) || pending_dials() >= wanted) return 1e300;
  if (now() < next_dial) return next_dial;
  int descriptor = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0);
  next_dial = now() + DIAL_GAP_SECONDS;
  if (connect(descriptor, (struct sockaddr *)&peer_address, sizeof peer_address) == 0 || errno == EINPROGRESS)
    adopt(descriptor, 1);
  else close(descriptor), next_dial = now() + REDIAL_SECONDS;
  return next_dial;
}

static void greet(struct connection *connection) {
  connection->stage = GREETING;
  if (send(connection->descriptor, greeting, sizeof greeting, MSG_NOSIGNAL) != sizeof greeting) hang_up(connection);
  else got_through |= connection->dialled;
}

static void check_greeting(struct connection *connection) {
  int is_peer = memcmp(connection->head, greeting, TOKEN_BYTES) == 0 && connection->head[TOKEN_BYTES] != rank;
  if (!is_peer || open_count == (rank == 0 ? wanted_streams : MAX_STREAMS)) return hang_up(connection);
  if (!connection->dialled) greet(connection);
  if (connection->stage == UNUSED) return;
  was_called |= !connection->dialled;
  connection->stage = OPEN;
  stream_connection[connection->stream = open_count++] = connection;
}

/* Reads on towards the end of a greeting or a message, and says whether a message is whole. */
static int read_message(struct connection *connection, struct note *note) {
  char rest[LARGE_MESSAGE_BYTES];
  unsigned head = connection->stage == OPEN ? sizeof *note : sizeof greeting, taken = connection->taken;
  memcpy(note, connection->head, sizeof *note);
  ssize_t length = taken < head ? read(connection->descriptor, connection->head + taken, head - taken)
                                : read(connection->descriptor, rest, ntohl(note->bytes) - taken);
  if (length == 0 || (length < 0 && errno != EAGAIN)) return hang_up(connection), 0;
  if (length < 0 || (connection->taken += length) < head) return 0;
  if (connection->stage == GREETING) return connection->taken = 0, check_greeting(connection), 0;
  memcpy(note, connection->head, sizeof *note);
  if (ntohl(note->bytes) != head && ntohl(note->bytes) != LARGE_MESSAGE_BYTES) return hang_up(connection), 0;
  if (connection->taken < ntohl(note->bytes)) return 0;
  connection->taken = 0;
  has_carried[connection->stream] = 1;
  has_carried_large[connection->stream] |= ntohl(note->bytes) > head;
  return 1;
}

static int tcp_await_note(struct note *note, double deadline) {
  struct pollfd waits[MAX_STREAMS + 1] = {[MAX_STREAMS] = {listening, POLLIN}};
  struct timespec timeout = as_timespec(larger(0, smaller(deadline, dial_peer()) - now()));
  for (int each = 0; each < MAX_STREAMS; each++) {
    struct connection *connection = &connections[each];
    if (connection->stage == GREETING && now() > connection->began + GREETING_SECONDS) hang_up(connection);
    waits[each].fd = connection->stage == UNUSED ? -1 : connection->descriptor;
    waits[each].events = connection->stage == DIALLING ? POLLOUT : POLLIN;
  }
  if (ppoll(waits, MAX_STREAMS + 1, &timeout, NULL) <= 0) return -1;
  for (int each = 0; each < MAX_STREAMS; each++) {
    if (!waits[each].revents) continue;
    if (connections[each].stage == DIALLING) greet(&connections[each]);
    else if (read_message(&connections[each], note)) return connections[each].stream;
  }
  int caller = waits[MAX_STREAMS].revents ? accept4(listening, NULL, NULL, SOCK_NONBLOCK) : -1;
  if (caller >= 0) adopt(caller, 0);
  return -1;
}

static void tcp_post_note(int stream, struct note note) {
  static char message[LARGE_MESSAGE_BYTES];
  struct connection *connection = stream_connection[stream];
  static unsigned posted[MAX_STREAMS];
  /* The large stream's first two messages are small, so only the third tells which this is. */
  if (++posted[stream] == 3 && ntohl(note.bytes) < LARGE_MESSAGE_BYTES) resume_pacing(connection->descriptor);
  memcpy(message, &note, sizeof note);
  /* A stream's window is smaller than any socket's buffer, so a send is whole or the connection is broken. */
  if (send(connection->descriptor, message, ntohl(note.bytes), MSG_NOSIGNAL) != ntohl(note.bytes)) hang_up(connection);
}

static int tcp_is_open(int stream) { return stream_connection[stream] != NULL; }

/* The first host chooses; the second learns it from the messages. */
static int tcp_is_large(int stream) { return rank == 0 ? stream == 1 : has_carried_large[stream]; }

static struct segments tcp_count_segments(int large) {
  struct segments total = {0};
  for (int stream = 0; stream < open_count; stream++)
    if (tcp_is_open(stream) && has_carried[stream] && tcp_is_large(stream) == large) {
      /* For a stream that never got to its third message. */
      if (!large) resume_pacing(stream_connection[stream]->descriptor);
      add_segments(&total, stream_connection[stream]->descriptor);
    }
  return total;
}

/* STREAMS PEER_ADDRESS PEER_PORT */
static int tcp_open_streams(const char *arguments) {
  char address[INET_ADDRSTRLEN] = "";
  int port = 0;
  sscanf(arguments, "%d %15s %d", &wanted_streams, address, &port);
  peer_address.sin_addr.s_addr = inet_addr(address);
  peer_address.sin_port = htons(port);
  next_dial = now() + rank * SECOND_DIALS_AFTER_SECONDS;
  return wanted_streams;
}

/* Returns the port, or 0 if it can't be had: the other host may still be able to listen. */
static int listen_on(const char *local, int port) {
  struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr.s_addr = inet_addr(local)};
  int made = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0);
  setsockopt(made, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
  if (bind(made, (struct sockaddr *)&address, sizeof address) != 0 || listen(made, MAX_STREAMS) != 0) return 0;
  getsockname(listening = made, (struct sockaddr *)&address, &(socklen_t){sizeof address});
  return ntohs(address.sin_port);
}

/* tcp RELAY_NAME END LOCAL_ADDRESS PORT */
int tcp_main(char **argv) {
  static const struct carrier over_tcp = {tcp_open_streams, tcp_is_open,    tcp_is_large,
                                          tcp_post_note,    tcp_await_note, tcp_count_segments};
  carrier = &over_tcp;
  strncpy(greeting, argv[0], TOKEN_BYTES);
  greeting[TOKEN_BYTES] = rank = atoi(argv[1]);
  join_harness(argv[0]);
  wake_promptly();
  int port = listen_on(argv[2], atoi(argv[3]));
  const char *why = port ? "" : strerror(errno);
  check_congestion_control();
  report("ready", "\"rttSamplesMs\":[],\"peerClockAhead\":0,\"port\":%d,\"whyNoPort\":\"%s\"", port, why);
  run_order();
}
