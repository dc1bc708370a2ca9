/* Open MPI waits by calling poll() with no timeout in a loop. Where many links share a few cores (MPIWAN_SLEEP), this
 * stands in for poll() and blocks instead. On real hosts it changes nothing. */
#include "probe.h"
#include <sched.h>

/* The library may finish a call a few turns after its last event; blocking on the first empty turn adds 20-40 ms. */
#define EMPTY_TURNS_BEFORE_SLEEP 8
#define LONGEST_SLEEP_SECONDS 0.1

static __thread int may_sleep, empty_turns, has_slept;
static __thread double wake_clock = 1e300;

void wake_by(double clock) { wake_clock = clock; }

double longest_sleep(void) { return larger(0, smaller(LONGEST_SLEEP_SECONDS, wake_clock - now())); }

void allow_sleep(void) { may_sleep = getenv("MPIWAN_SLEEP") != NULL; }

void stay_awake(void) { empty_turns = 0; }

/* A rank that sleeps must not then queue behind other lanes' jobs as they start. Only one that has been seen to sleep
 * gets here: a spinning rank would starve them. Without root, a short time slice (Linux 6.12) does nearly as well. */
void wake_promptly(void) {
  struct {
    uint32_t size, policy;
    uint64_t flags;
    int32_t nice;
    uint32_t priority;
    uint64_t slice_ns, deadline_ns, period_ns;
  } attributes = {.size = sizeof attributes, .policy = SCHED_OTHER, .nice = nice(0), .slice_ns = 100000};
  if (sched_setscheduler(0, SCHED_FIFO, &(struct sched_param){10}) != 0) syscall(SYS_sched_setattr, 0, &attributes, 0);
}

int poll(struct pollfd *waits, nfds_t count, int timeout_ms) {
  struct timespec timeout = {timeout_ms / 1000, timeout_ms % 1000 * 1000000L};
  if (may_sleep && timeout_ms == 0 && ++empty_turns > EMPTY_TURNS_BEFORE_SLEEP) {
    if (!has_slept++) wake_promptly();
    timeout = as_timespec(longest_sleep());
  }
  int ready = syscall(SYS_ppoll, waits, count, timeout_ms < 0 ? NULL : &timeout, NULL, 0);
  if (ready != 0) empty_turns = 0;
  return ready;
}
