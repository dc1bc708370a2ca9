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

/* main.c */
double now(void);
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
void report(const char *event, const char *format, ...) __attribute__((format(printf, 2, 3)));
void begin_call(void);
void end_call(void);

/* The workloads. Each is given the rest of its `go` line and the agreed start, and waits for that itself. */
void run_exchanges(const char *arguments, double start);
void run_bulk(const char *arguments, double start);

/* sockets.c */
void print_sockets(FILE *out);
void check_congestion_control(void);
void reset_sockets_on_close(void);

/* sleep.c */
void allow_sleep(void);
void stay_awake(void);
