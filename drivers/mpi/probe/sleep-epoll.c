/* MPICH waits in UCX or libfabric, which spin on epoll_wait(). Under MPIWAN_SLEEP that goes through sleep.c's poll(). */
#include "probe.h"
#include <sys/epoll.h>

#define MAX_EPOLL_SETS 8

/* A library may go round several sets, so an event in any of them must end the sleep. */
static void await_any_set(int set) {
  static __thread struct pollfd sets[MAX_EPOLL_SETS];
  static __thread int count;
  int at = 0;
  while (at < count && sets[at].fd != set) at++;
  if (at == count && count < MAX_EPOLL_SETS) sets[count++] = (struct pollfd){set, POLLIN, 0};
  if (count < MAX_EPOLL_SETS) poll(sets, count, 0);
}

int epoll_wait(int set, struct epoll_event *events, int room, int timeout_ms) {
  static int sleeps = -1;
  if (sleeps < 0) sleeps = getenv("MPIWAN_SLEEP") != NULL;
  if (sleeps && timeout_ms == 0) await_any_set(set);
  return epoll_pwait(set, events, room, timeout_ms, NULL);
}
