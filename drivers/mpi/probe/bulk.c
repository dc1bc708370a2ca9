/* The bulk workload: the first host sends to the second until the harness stops the job. */
#include "probe.h"

/* Under every MPI library's eager limit for TCP, so that no send waits for the receiver's leave. */
#define CHUNK_BYTES 32768

static double transfer_start, sample_seconds;

/* A socket does not count its fast recoveries, nor before Linux 6.7 its timeouts; the host's TcpExt counters do. */
static void print_host_counters(FILE *out) {
  char names[8192], values[8192], *next_name, *next_value;
  const char *separator = "";
  FILE *file = fopen("/proc/net/netstat", "r");
  if (!file) return;
  if (fgets(names, sizeof names, file) && fgets(values, sizeof values, file))
    for (char *name = strtok_r(names, " ", &next_name), *value = strtok_r(values, " ", &next_value); name && value;
         name = strtok_r(NULL, " ", &next_name), value = strtok_r(NULL, " ", &next_value)) {
      if (strcmp(name, "TCPTimeouts") && strcmp(name, "TCPSackRecovery") && strcmp(name, "TCPRenoRecovery")) continue;
      fprintf(out, "%s\"%s\":%s", separator, name, value);
      separator = ",";
    }
  fclose(file);
}

static void report_sample(void) {
  char *text;
  size_t length;
  FILE *out = open_memstream(&text, &length);
  if (!out) fail("no memory for a sample");
  print_sockets(out);
  fprintf(out, ",\"seconds\":%.6f,\"host\":{", now() - transfer_start);
  print_host_counters(out);
  fclose(out);
  report("transfer", "\"tcp\":%s}", text);
  free(text);
}

/* On a thread of its own, because a send can block for many seconds. */
static void *keep_sampling(void *unused) {
  for (int sample = 1; !is_stopped(); sample++) {
    sleep_until(transfer_start + sample * sample_seconds);
    report_sample();
  }
  return unused;
}

/* bulk SAMPLE_SECONDS */
void run_bulk(const char *arguments, double start) {
  static char chunk[CHUNK_BYTES];
  pthread_t sampler;
  if (rank < pairs) {
    transfer_start = start;
    sample_seconds = atof(arguments);
    report_sample();
    if (pthread_create(&sampler, NULL, keep_sampling, NULL) != 0) fail("can't start the sampling thread");
  }
  sleep_until(start);
  begin_call();
  for (;;) {
    if (rank < pairs) send_bytes(chunk, sizeof chunk);
    else receive_bytes(chunk, sizeof chunk);
  }
}
