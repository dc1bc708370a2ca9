/* The TCP connections that this process, or its MPI library, holds to the other host. */
#include "probe.h"
#include <dirent.h>
#include <netinet/tcp.h>

#define MAX_SOCKETS MAX_STREAMS

/* Offsets in the kernel's struct tcp_info, which only ever grows. A host's headers are often older than its kernel. */
static const struct {
  const char *name;
  unsigned offset, size;
} tcp_fields[] = {
    {"rtoUs", 8, 4},           {"mssBytes", 16, 4},           {"unackedPackets", 24, 4},
    {"rttUs", 68, 4},          {"rttVarUs", 72, 4},           {"windowPackets", 80, 4},
    {"retransmits", 100, 4},   {"bytesAcked", 120, 8},        {"bytesReceived", 128, 8},
    {"segmentsOut", 136, 4},   {"segmentsIn", 140, 4},        {"minRttUs", 148, 4},
    {"dataSegmentsIn", 152, 4}, {"dataSegmentsOut", 156, 4},  {"needlessRetransmits", 216, 4},
    {"outOfOrderPackets", 224, 4}, {"timeouts", 240, 2},      {"timeoutRecoveries", 242, 2},
};

static int congestion_errno;
static char paced_algorithm[17];

/* BBR spreads a message's packets out, which hides the bottleneck's own spacing of them, and a socket that has once had
 * BBR paces for good. So the site-pair probe's sockets start under Reno, and all but the large stream's change back. */
static void put_off_pacing(int descriptor) {
  char algorithm[sizeof paced_algorithm] = "";
  getsockopt(descriptor, IPPROTO_TCP, TCP_CONGESTION, algorithm, &(socklen_t){sizeof algorithm - 1});
  if (strncmp(algorithm, "bbr", 3) == 0 && setsockopt(descriptor, IPPROTO_TCP, TCP_CONGESTION, "reno", 4) == 0)
    strcpy(paced_algorithm, algorithm);
}

/* Stands in for the C library's, so that MPI's connections have the algorithm from their first packet. */
int socket(int domain, int type, int protocol) {
  int made = syscall(SYS_socket, domain, type, protocol);
  const char *wanted = getenv("MPIWAN_CONGESTION_CONTROL");
  if (made < 0 || (domain != AF_INET && domain != AF_INET6) || (type & 0xf) != SOCK_STREAM) return made;
  if (wanted && setsockopt(made, IPPROTO_TCP, TCP_CONGESTION, wanted, strlen(wanted)) != 0) congestion_errno = errno;
  if (getenv("MPIWAN_START_UNPACED")) put_off_pacing(made);
  return made;
}

void check_congestion_control(void) {
  const char *wanted = getenv("MPIWAN_CONGESTION_CONTROL");
  if (congestion_errno == ENOENT) fail("the kernel has no congestion control %s; try modprobe tcp_%s", wanted, wanted);
  if (congestion_errno)
    fail("can't use congestion control %s (%s); add it to net.ipv4.tcp_allowed_congestion_control", wanted,
         strerror(congestion_errno));
}

static int leads_to_other_host(int descriptor) {
  struct sockaddr_in6 here = {0}, there = {0};
  socklen_t length = sizeof here;
  int protocol = 0;
  if (getsockname(descriptor, (struct sockaddr *)&here, &length) != 0) return 0;
  if (getpeername(descriptor, (struct sockaddr *)&there, &length) != 0) return 0;
  if (getsockopt(descriptor, SOL_SOCKET, SO_PROTOCOL, &protocol, &(socklen_t){sizeof protocol}) != 0) return 0;
  /* The port lies at the same place in both address families. */
  here.sin6_port = there.sin6_port = 0;
  return protocol == IPPROTO_TCP && memcmp(&here, &there, length) != 0;
}

static int find_sockets(int found[MAX_SOCKETS]) {
  int count = 0;
  DIR *open_files = opendir("/proc/self/fd");
  for (struct dirent *entry; open_files && count < MAX_SOCKETS && (entry = readdir(open_files));) {
    int descriptor = atoi(entry->d_name);
    if (descriptor > STDERR_FILENO && leads_to_other_host(descriptor)) found[count++] = descriptor;
  }
  if (open_files) closedir(open_files);
  return count;
}

struct socket_state {
  char algorithm[17];
  uint64_t info[64];
  socklen_t length;
};

static struct socket_state read_socket(int descriptor) {
  struct socket_state state = {.length = sizeof state.info};
  getsockopt(descriptor, IPPROTO_TCP, TCP_CONGESTION, state.algorithm, &(socklen_t){sizeof state.algorithm - 1});
  if (getsockopt(descriptor, IPPROTO_TCP, TCP_INFO, state.info, &state.length) != 0) state.length = 0;
  return state;
}

/* -1 for a field that this kernel lacks. */
static long long tcp_field(const struct socket_state *state, const char *name) {
  size_t field = 0;
  union {
    uint16_t two;
    uint32_t four;
    long long eight;
  } value;
  while (strcmp(tcp_fields[field].name, name) != 0) field++;
  unsigned size = tcp_fields[field].size;
  if (tcp_fields[field].offset + size > state->length) return -1;
  memcpy(&value, (const char *)state->info + tcp_fields[field].offset, size);
  return size == 2 ? value.two : size == 4 ? value.four : value.eight;
}

static void print_socket(FILE *out, int descriptor) {
  struct socket_state state = read_socket(descriptor);
  fprintf(out, "{\"congestionControl\":\"%s\"", state.algorithm);
  for (size_t field = 0; field < sizeof tcp_fields / sizeof *tcp_fields; field++) {
    long long value = tcp_field(&state, tcp_fields[field].name);
    if (value >= 0) fprintf(out, ",\"%s\":%lld", tcp_fields[field].name, value);
  }
  fputc('}', out);
}

/* Data segments only: the two ends of a connection count its handshake differently. */
void add_segments(struct segments *total, int descriptor) {
  struct socket_state state = read_socket(descriptor);
  total->connections++;
  strcpy(total->congestion_control, state.algorithm);
  if (tcp_field(&state, "dataSegmentsOut") < 0) return;
  total->counted++;
  total->sent += tcp_field(&state, "dataSegmentsOut");
  total->received += tcp_field(&state, "dataSegmentsIn");
  total->retransmitted += tcp_field(&state, "retransmits");
  total->unacknowledged += tcp_field(&state, "unackedPackets");
  total->mss_bytes = tcp_field(&state, "mssBytes");
}

struct segments count_all_segments(void) {
  struct segments total = {0};
  int found[MAX_SOCKETS], count = find_sockets(found);
  for (int each = 0; each < count; each++) add_segments(&total, found[each]);
  return total;
}

/* A connection that is no longer under Reno has been changed back already, or got its algorithm from its route. */
void resume_pacing(int descriptor) {
  if (*paced_algorithm && strcmp(read_socket(descriptor).algorithm, "reno") == 0)
    setsockopt(descriptor, IPPROTO_TCP, TCP_CONGESTION, paced_algorithm, strlen(paced_algorithm));
}

void resume_pacing_all(void) {
  int found[MAX_SOCKETS], count = *paced_algorithm ? find_sockets(found) : 0;
  for (int each = 0; each < count; each++) resume_pacing(found[each]);
}

void print_sockets(FILE *out) {
  int found[MAX_SOCKETS], count = find_sockets(found);
  fputc('[', out);
  for (int each = 0; each < count; each++) {
    if (each > 0) fputc(',', out);
    print_socket(out, found[each]);
  }
  fputc(']', out);
}

/* Else the kernel would go on retransmitting a dead job's data into the next cell. */
void reset_sockets_on_close(void) {
  int found[MAX_SOCKETS], count = find_sockets(found);
  for (int each = 0; each < count; each++)
    setsockopt(found[each], SOL_SOCKET, SO_LINGER, &(struct linger){1, 0}, sizeof(struct linger));
}
