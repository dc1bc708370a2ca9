/* A rank. Its main thread measures; a second one takes the harness's orders, even while a call is stuck. */
#include "probe.h"
#include <semaphore.h>

#define RTT_SAMPLES 3

static const struct {
  const char *name;
  void (*run)(const char *arguments, double start);
} workloads[] = {{"exchange", run_exchanges}, {"bulk", run_bulk}, {"echoes", run_echoes}};

static FILE *harness;
static const char *data_interface = "";
static char go_order[1024];
static sem_t go_given;

static pthread_mutex_t call_lock = PTHREAD_MUTEX_INITIALIZER;
static double job_start, call_start;
static int call_running, stopped;
static unsigned long long waited_at_start, turns_at_start;

static void begin_report(const char *event) {
  flockfile(harness);
  fprintf(harness, "{\"rank\":%d,\"event\":\"%s\"", rank, event);
}

static void end_report(void) {
  fputs("}\n", harness);
  fflush(harness);
  funlockfile(harness);
}

void report(const char *event, const char *format, ...) {
  va_list arguments;
  if (!harness) return;
  begin_report(event);
  fputc(',', harness);
  va_start(arguments, format);
  vfprintf(harness, format, arguments);
  va_end(arguments);
  end_report();
}

int is_stopped(void) { return __atomic_load_n(&stopped, __ATOMIC_RELAXED); }

void begin_call(void) {
  pthread_mutex_lock(&call_lock);
  int refused = stopped;
  call_running = !refused;
  call_start = now();
  pthread_mutex_unlock(&call_lock);
  if (refused) idle_transport();
}

void end_call(void) {
  double end = now();
  pthread_mutex_lock(&call_lock);
  /* Left in the buffer: a write between two calls would delay the second. `stop` sends what is there. */
  if (!stopped)
    fprintf(harness, "{\"rank\":%d,\"event\":\"call\",\"start\":%.6f,\"end\":%.6f}\n", rank, call_start - job_start,
            end - job_start);
  call_running = 0;
  pthread_mutex_unlock(&call_lock);
}

/* The main thread's nanoseconds on a run queue, and its turns on a CPU. */
static void read_cpu_wait(unsigned long long *waited, unsigned long long *turns) {
  FILE *file = fopen("/proc/self/schedstat", "r");
  if (!file || fscanf(file, "%*u %llu %llu", waited, turns) != 2) *waited = *turns = 0;
  if (file) fclose(file);
}

static void report_stop(void) {
  unsigned long long waited, turns;
  read_cpu_wait(&waited, &turns);
  pthread_mutex_lock(&call_lock);
  stopped = 1;
  begin_report("stopped");
  fprintf(harness, ",\"stoppedAt\":%.6f,\"cpuWaitSeconds\":%.6f,\"cpuTurns\":%llu", now() - job_start,
          (waited - waited_at_start) * 1e-9, turns - turns_at_start);
  if (call_running) fprintf(harness, ",\"runningSince\":%.6f", call_start - job_start);
  end_report();
  pthread_mutex_unlock(&call_lock);
}

static void report_counts(void) {
  char line[512], name[32];
  unsigned long long received, bytes, sent;
  FILE *file = fopen("/proc/net/dev", "r");
  begin_report("counts");
  while (file && fgets(line, sizeof line, file))
    if (sscanf(line, " %31[^:]: %*u %llu %*u %*u %*u %*u %*u %*u %llu %llu", name, &received, &bytes, &sent) == 4 &&
        strcmp(name, data_interface) == 0)
      fprintf(harness, ",\"interface\":{\"receivedPackets\":%llu,\"sentPackets\":%llu,\"sentBytes\":%llu}", received,
              sent, bytes);
  if (file) fclose(file);
  fputs(",\"tcp\":", harness);
  print_sockets(harness);
  fprintf(harness, ",\"clock\":%.6f", now());
  end_report();
}

/* Orders are `count`, `stop`, and `go RANK START WORKLOAD ARGUMENTS...`. */
static void *take_orders(void *relay) {
  char order[sizeof go_order];
  int addressee;
  for (FILE *in = fdopen((int)(intptr_t)relay, "r"); fgets(order, sizeof order, in);) {
    if (strcmp(order, "count\n") == 0) report_counts();
    if (strcmp(order, "stop\n") == 0) report_stop();
    if (sscanf(order, "go %d", &addressee) == 1 && addressee == rank) {
      strcpy(go_order, order);
      sem_post(&go_given);
    }
  }
  /* Not through MPI_Finalize, which would wait on a peer that may be in TCP back-off. */
  reset_sockets_on_close();
  _exit(0);
}

/* Connects, then takes round trips. The quickest also gives the offset of the peer's clock (Cristian 1989). */
static void report_ready(void) {
  char samples[32 * RTT_SAMPLES] = "";
  double clock = 0, offset = 0, least = 1e9;
  int trips = getenv("MPIWAN_NO_ROUND_TRIPS") ? 0 : 1 + RTT_SAMPLES;
  for (int trip = 0; trip < trips; trip++) {
    double sent = now();
    if (rank >= pairs) {
      receive_bytes(&clock, sizeof clock);
      clock = now();
      send_bytes(&clock, sizeof clock);
      continue;
    }
    send_bytes(&clock, sizeof clock);
    receive_bytes(&clock, sizeof clock);
    double seconds = now() - sent;
    if (trip > 0) sprintf(samples + strlen(samples), "%s%.3f", trip > 1 ? "," : "", seconds * 1e3);
    if (trip > 0 && seconds < least) offset = clock - (sent + (least = seconds) / 2);
  }
  check_congestion_control();
  report("ready", "\"rttSamplesMs\":[%s],\"peerClockAhead\":%.6f", samples, offset);
}

void join_harness(const char *relay_name) {
  static char buffer[1 << 20];
  int relay = dial_relay(relay_name);
  pthread_t orders;
  harness = fdopen(dup(relay), "w");
  setvbuf(harness, buffer, _IOFBF, sizeof buffer);
  sem_init(&go_given, 0, 0);
  pthread_create(&orders, NULL, take_orders, (void *)(intptr_t)relay);
}

void run_order(void) {
  char name[32];
  int used = 0;
  while (sem_wait(&go_given) != 0) {}
  sscanf(go_order, "go %*d %lf %31s %n", &job_start, name, &used);
  read_cpu_wait(&waited_at_start, &turns_at_start);
  for (size_t each = 0; each < sizeof workloads / sizeof *workloads; each++) {
    if (strcmp(name, workloads[each].name) != 0) continue;
    workloads[each].run(go_order + used, job_start);
    report("done", "\"at\":%.6f", now() - job_start);
    idle_transport();
  }
  fail("no workload is named %s", name);
}

/* rank RELAY_NAME PAIRS DATA_INTERFACE */
int rank_main(char **argv) {
  data_interface = argv[2];
  join_harness(argv[0]);
  open_transport(atoi(argv[1]));
  allow_sleep();
  report_ready();
  run_order();
}
