/* Numbered UDP packets, which show a link's delay and its drops with no TCP in the way. */
#include "probe.h"

#define PING UINT32_MAX
#define PACKETS_PER_BURST 16

struct packet {
  uint32_t number, ping;
  double clock;
};

static int bound_socket(const char *local) {
  struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = inet_addr(local)};
  int made = socket(AF_INET, SOCK_DGRAM, 0);
  if (bind(made, (struct sockaddr *)&address, sizeof address) != 0) fail("can't use %s (%s)", local, strerror(errno));
  return made;
}

static int dialled_socket(char **argv) {
  struct sockaddr_in peer = {.sin_family = AF_INET, .sin_port = htons(atoi(argv[2])), .sin_addr.s_addr = inet_addr(argv[1])};
  int made = bound_socket(argv[0]);
  if (connect(made, (struct sockaddr *)&peer, sizeof peer) != 0) fail("can't reach %s (%s)", argv[1], strerror(errno));
  return made;
}

/* listen LOCAL COUNT: answers pings and notes packets until a line comes on standard input; then lists the missing. */
int listen_main(char **argv) {
  struct sockaddr_in address;
  struct packet packet;
  uint32_t count = atoi(argv[1]);
  char *seen = calloc(count + 1, 1);
  int listener = bound_socket(argv[0]), room = 64 << 20;
  if (setsockopt(listener, SOL_SOCKET, SO_RCVBUFFORCE, &room, sizeof room) != 0)
    setsockopt(listener, SOL_SOCKET, SO_RCVBUF, &room, sizeof room);
  getsockname(listener, (struct sockaddr *)&address, &(socklen_t){sizeof address});
  printf("{\"port\":%d}\n", ntohs(address.sin_port));
  fflush(stdout);

  for (struct pollfd waits[] = {{listener, POLLIN, 0}, {STDIN_FILENO, POLLIN, 0}}; poll(waits, 2, -1) > 0 && waits[0].revents;)
    while (recvfrom(listener, &packet, sizeof packet, MSG_DONTWAIT, (struct sockaddr *)&address,
                    &(socklen_t){sizeof address}) == sizeof packet) {
      if (ntohl(packet.number) < count) seen[ntohl(packet.number)] = 1;
      if (packet.number != PING) continue;
      packet.clock = now();
      sendto(listener, &packet, sizeof packet, 0, (struct sockaddr *)&address, sizeof address);
    }
  fputs("{\"missing\":[", stdout);
  for (uint32_t number = 0, printed = 0; number < count; number++)
    if (!seen[number]) printf("%s%u", printed++ ? "," : "", number);
  puts("]}");
  return 0;
}

/* ping LOCAL PEER PORT COUNT: for each answer, our clock at the start, the peer's on arrival, and ours at the end. */
int ping_main(char **argv) {
  int peer = dialled_socket(argv), printed = 0;
  setsockopt(peer, SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){1, 0}, sizeof(struct timeval));
  putchar('[');
  /* Three in a row with no answer: the path is down, or closed to UDP. */
  for (uint32_t ping = 0, silent = 0; ping < (uint32_t)atoi(argv[3]) && silent++ < 3; ping++) {
    struct packet packet = {PING, ping, 0};
    double sent = now();
    send(peer, &packet, sizeof packet, 0);
    while (recv(peer, &packet, sizeof packet, 0) == sizeof packet)
      if (packet.ping == ping) {
        printf("%s[%.6f,%.6f,%.6f]", printed++ ? "," : "", sent, packet.clock, now());
        silent = 0;
        break;
      }
  }
  puts("]");
  return 0;
}

/* train LOCAL PEER PORT COUNT PACKETS_PER_SECOND */
int train_main(char **argv) {
  int peer = dialled_socket(argv);
  uint32_t count = atoi(argv[3]);
  double pause = PACKETS_PER_BURST / atof(argv[4]), due = now();
  for (uint32_t number = 0; number < count; number++) {
    if (number % PACKETS_PER_BURST == 0) {
      sleep_until(due);
      /* Never catching up after a stall, since a long burst could overflow a queue and pass for loss. */
      double late = now() - due;
      due += late > pause ? late + pause : pause;
    }
    struct packet packet = {htonl(number), 0, 0};
    if (send(peer, &packet, sizeof packet, 0) < 0) fail("can't send to %s (%s)", argv[1], strerror(errno));
  }
  return 0;
}
