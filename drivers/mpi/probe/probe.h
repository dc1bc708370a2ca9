/* The probe: one small program, built on each host, that speaks JSON lines to the harness. */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static inline double smaller(double a, double b) { return a < b ? a : b; }
static inline double larger(double a, double b) { return a > b ? a : b; }

/* main.c */
double now(void);
struct timespec as_timespec(double seconds);
void sleep_until(double seconds);
void fail(const char *format, ...) __attribute__((noreturn, format(printf, 1, 2)));

/* One for each way to start the probe; `argv` begins after the mode's name. */
int rank_main(char **argv);
int relay_main(char **argv);
int agent_main(char **argv);
int facts_main(char **argv);
int listen_main(char **argv);
int ping_main(char **argv);
int train_main(char **argv);
int tcp_main(char **argv);

/* relay.c */
int dial_relay(const char *name);

/* transport.c: how a rank reaches its peer. The first half of the ranks is on one host; rank i pairs with i + pairs. */
extern int rank, pairs;
void open_transport(int expected_pairs);
void send_bytes(const void *bytes, int count);
void receive_bytes(void *bytes, int count);
void exchange_bytes(const void *out, void *in, int count);
void idle_transport(void) __attribute__((noreturn));

/* rank.c: what a workload needs. */
void join_harness(const char *relay_name);
void run_order(void) __attribute__((noreturn));
void report(const char *event, const char *format, ...) __attribute__((format(printf, 2, 3)));
int is_stopped(void);
void begin_call(void);
void end_call(void);

/* The workloads. Each is given the rest of its `go` line and the agreed start, and waits for that itself. */
void run_exchanges(const char *arguments, double start);
void run_bulk(const char *arguments, double start);
void run_echoes(const char *arguments, double start);

/* The site-pair probe: the first host sends notes on many streams, each a TCP connection, and the second echoes them. */
#define MAX_STREAMS 128
#define LARGE_MESSAGE_BYTES 8192
#define WIDEST_WINDOW 4

/* The head of every message, in network byte order. */
struct note {
  uint32_t bytes;
  /* How long until the sender counts the segments that it has sent. */
  uint32_t ticks_left;
  /* In an echo, the clock of the second host. */
  uint32_t echoed_tick;
};

struct segments {
  unsigned long long sent, received, retransmitted, unacknowledged;
  int connections, counted, mss_bytes;
  char congestion_control[17];
};

/* What carries the streams. Only `await_note` blocks. */
struct carrier {
  /* Returns how many streams this process has. */
  int (*open_streams)(const char *arguments);
  int (*is_open)(int stream);
  int (*is_large)(int stream);
  void (*post_note)(int stream, struct note note);
  /* Returns the stream of the next message, or -1 by the deadline. */
  int (*await_note)(struct note *note, double deadline);
  struct segments (*count_segments)(int large);
};
extern const struct carrier *carrier;

/* pace.c: how fast the notes may go without building a queue. */
void note_round_trip(double seconds);
double slowdown(void);
double least_round_trip(void);
double recent_round_trip(void);

/* sockets.c */
void print_sockets(FILE *out);
void add_segments(struct segments *total, int descriptor);
struct segments count_all_segments(void);
void check_congestion_control(void);
void resume_pacing(int descriptor);
void resume_pacing_all(void);
void reset_sockets_on_close(void);

/* sleep.c */
void allow_sleep(void);
void stay_awake(void);
void wake_by(double clock);
double longest_sleep(void);
void wake_promptly(void);
