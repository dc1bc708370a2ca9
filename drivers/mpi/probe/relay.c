/* Joins a host's ranks to the harness's own SSH channel. Orders and times then never cross the impaired path or wait in
 * a launcher's buffers, and a rank ends when the harness goes away, whichever launcher started it. */
#include "probe.h"
#include <sys/un.h>

#define MAX_RANKS 64

/* An abstract name leaves no file behind, and is seen from inside a batch job's private /tmp. */
static socklen_t relay_address(struct sockaddr_un *address, const char *name) {
  address->sun_family = AF_UNIX;
  address->sun_path[0] = '\0';
  return offsetof(struct sockaddr_un, sun_path) + 1 + snprintf(address->sun_path + 1, 100, "mpiwan-%.60s", name);
}

int dial_relay(const char *name) {
  struct sockaddr_un address;
  int relay = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (connect(relay, (struct sockaddr *)&address, relay_address(&address, name)) != 0)
    fail("this rank is not on the host that it was meant for (%s)", strerror(errno));
  return relay;
}

static int is_own_user(int connection) {
  struct ucred peer;
  socklen_t length = sizeof peer;
  return getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &length) == 0 && peer.uid == getuid();
}

static void *forward_lines(void *connection) {
  char *line = NULL;
  size_t capacity = 0;
  FILE *in = fdopen((int)(intptr_t)connection, "r");
  while (getline(&line, &capacity, in) > 0) {
    fputs(line, stdout);
    if (!strstr(line, "\"call\"")) fflush(stdout);
  }
  /* A rank has ended, so the job is over. */
  fflush(stdout);
  _exit(0);
}

/* relay NAME LIFETIME_SECONDS */
int relay_main(char **argv) {
  struct sockaddr_un address;
  int listener = socket(AF_UNIX, SOCK_STREAM, 0), ranks[MAX_RANKS], count = 0;
  /* A connection that breaks without a word can look open for hours. */
  alarm(atoi(argv[1]));
  if (bind(listener, (struct sockaddr *)&address, relay_address(&address, argv[0])) || listen(listener, MAX_RANKS))
    fail("can't listen for ranks (%s)", strerror(errno));
  puts("{\"event\":\"listening\"}");
  fflush(stdout);

  for (struct pollfd waits[] = {{STDIN_FILENO, POLLIN, 0}, {listener, POLLIN, 0}}; poll(waits, 2, -1) > 0;) {
    if (waits[1].revents) {
      pthread_t thread;
      int connection = accept(listener, NULL, NULL);
      if (count < MAX_RANKS && is_own_user(connection))
        pthread_create(&thread, NULL, forward_lines, (void *)(intptr_t)(ranks[count++] = connection));
      else
        close(connection);
    }
    if (waits[0].revents) {
      char orders[4096];
      ssize_t length = read(STDIN_FILENO, orders, sizeof orders);
      if (length <= 0) break;
      for (int each = 0; each < count; each++) send(ranks[each], orders, length, MSG_NOSIGNAL);
    }
  }
  _exit(0);
}

/* agent HOST COMMAND...: stands where a launcher expects ssh, and hands the command to the harness to run. */
int agent_main(char **argv) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  fputs("\nMPIWAN-AGENT", stdout);
  for (argv++; *argv; argv++) printf(" %s", *argv);
  puts("");
  fflush(stdout);
  /* The launcher takes the end of its agent for the end of its daemon. */
  for (pid_t parent = getppid(); parent == getppid() && parent != 1;) sleep(3600);
  return 0;
}
