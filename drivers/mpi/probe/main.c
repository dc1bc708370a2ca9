#include "probe.h"

double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec + time.tv_nsec * 1e-9;
}

struct timespec as_timespec(double seconds) {
  return (struct timespec){(time_t)seconds, (long)((seconds - (time_t)seconds) * 1e9)};
}

void sleep_until(double seconds) {
  struct timespec time = as_timespec(seconds);
  while (clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &time, NULL) == EINTR) {}
}

void fail(const char *format, ...) {
  char message[512];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  report("error", "\"message\":\"%s\"", message);
  fprintf(stderr, "mpiwan probe: %s\n", message);
  _exit(1);
}

int main(int argc, char **argv) {
  static const struct {
    const char *name;
    int arguments;
    int (*run)(char **);
  } modes[] = {
      {"rank", 3, rank_main},     {"relay", 2, relay_main}, {"agent", 2, agent_main}, {"facts", 1, facts_main},
      {"listen", 2, listen_main}, {"ping", 4, ping_main},   {"train", 5, train_main},
      {"tcp", 4, tcp_main},
  };
  prctl(PR_SET_TIMERSLACK, 1);
  for (size_t mode = 0; argc > 1 && mode < sizeof modes / sizeof *modes; mode++)
    if (strcmp(argv[1], modes[mode].name) == 0 && argc - 2 >= modes[mode].arguments) return modes[mode].run(argv + 2);
  fail("unknown mode, or too few arguments");
}
