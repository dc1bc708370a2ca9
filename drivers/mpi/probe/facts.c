#include "probe.h"
#include <ifaddrs.h>
#include <net/if.h>
#include <linux/ethtool.h>
#include <linux/sockios.h>
#include <sys/ioctl.h>
#include <sys/utsname.h>
#ifndef NO_MPI
#include <mpi.h>
#endif

static const char *const tcp_settings[] = {
    "tcp_congestion_control", "tcp_allowed_congestion_control", "tcp_no_metrics_save", "tcp_slow_start_after_idle",
    "tcp_rmem", "tcp_wmem", "tcp_sack", "tcp_dsack", "tcp_timestamps", "tcp_window_scaling", "tcp_ecn",
    "tcp_recovery", "tcp_early_retrans", "tcp_frto", "tcp_retries2", "tcp_mtu_probing",
};

static const struct {
  const char *name;
  uint32_t request, mask;
} offloads[] = {
    {"tso", ETHTOOL_GTSO, ~0u}, {"gso", ETHTOOL_GGSO, ~0u}, {"gro", ETHTOOL_GGRO, ~0u},
    {"lro", ETHTOOL_GFLAGS, ETH_FLAG_LRO},
};

static void print_tcp_settings(void) {
  for (size_t each = 0, printed = 0; each < sizeof tcp_settings / sizeof *tcp_settings; each++) {
    char path[128], value[256];
    snprintf(path, sizeof path, "/proc/sys/net/ipv4/%s", tcp_settings[each]);
    FILE *file = fopen(path, "r");
    if (file && fscanf(file, "%255[^\n]", value) == 1) {
      for (char *tab; (tab = strchr(value, '\t'));) *tab = ' ';
      printf("%s\"%s\":\"%s\"", printed++ ? "," : "", tcp_settings[each], value);
    }
    if (file) fclose(file);
  }
}

static void print_interface(const char *name) {
  struct ifreq request = {0};
  int handle = socket(AF_INET, SOCK_DGRAM, 0);
  snprintf(request.ifr_name, IFNAMSIZ, "%s", name);
  printf("\"mtu\":%d,\"offloads\":{", ioctl(handle, SIOCGIFMTU, &request) == 0 ? request.ifr_mtu : 0);
  for (size_t each = 0, printed = 0; each < sizeof offloads / sizeof *offloads; each++) {
    struct ethtool_value value = {offloads[each].request, 0};
    request.ifr_data = (void *)&value;
    if (ioctl(handle, SIOCETHTOOL, &request) == 0)
      printf("%s\"%s\":%s", printed++ ? "," : "", offloads[each].name, value.data & offloads[each].mask ? "true" : "false");
  }
  putchar('}');
}

/* The address that packets to `peer` would leave from. Connecting a UDP socket looks the route up and sends nothing. */
static in_addr_t source_towards(struct in_addr peer) {
  struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons(9), .sin_addr = peer};
  int handle = socket(AF_INET, SOCK_DGRAM, 0);
  if (connect(handle, (struct sockaddr *)&address, sizeof address) != 0) return INADDR_NONE;
  getsockname(handle, (struct sockaddr *)&address, &(socklen_t){sizeof address});
  return address.sin_addr.s_addr;
}

/* Lists the interfaces, then describes the one that has the given name or leads to the given address. */
static void print_interfaces(const char *wanted) {
  struct ifaddrs *entry = NULL;
  struct in_addr peer;
  in_addr_t source = inet_pton(AF_INET, wanted, &peer) ? source_towards(peer) : INADDR_NONE;
  char name[IFNAMSIZ] = "", chosen[INET_ADDRSTRLEN] = "";
  getifaddrs(&entry);
  fputs("\"interfaces\":[", stdout);
  for (int printed = 0; entry; entry = entry->ifa_next) {
    if (!entry->ifa_addr || entry->ifa_addr->sa_family != AF_INET) continue;
    if ((entry->ifa_flags & (IFF_UP | IFF_LOOPBACK)) != IFF_UP) continue;
    struct in_addr address = ((struct sockaddr_in *)entry->ifa_addr)->sin_addr;
    printf("%s{\"name\":\"%s\",\"address\":\"%s\"}", printed++ ? "," : "", entry->ifa_name, inet_ntoa(address));
    if (*name || (address.s_addr != source && strcmp(entry->ifa_name, wanted) != 0)) continue;
    snprintf(name, sizeof name, "%s", entry->ifa_name);
    snprintf(chosen, sizeof chosen, "%s", inet_ntoa(address));
  }
  printf("],\"dataInterface\":\"%s\",\"dataAddress\":\"%s\",", name, chosen);
  print_interface(name);
}

/* The first line of what the library says of itself, which it does without MPI_Init. */
static void print_library(void) {
#ifdef NO_MPI
  fputs("none", stdout);
#else
  char text[MPI_MAX_LIBRARY_VERSION_STRING] = "";
  MPI_Get_library_version(text, &(int){0});
  for (char *at = text; *at && *at != '\n'; at++) putchar(*at < ' ' || *at == '"' || *at == '\\' ? ' ' : *at);
#endif
}

/* facts INTERFACE|PEER_ADDRESS */
int facts_main(char **argv) {
  struct utsname system;
  char ssh_address[INET6_ADDRSTRLEN] = "";
  uname(&system);
  sscanf(getenv("SSH_CONNECTION") ?: "", "%*s %*s %45[0-9a-f.:]", ssh_address);
  printf("{\"hostname\":\"%s\",\"kernel\":\"%s %s %s\",", system.nodename, system.sysname, system.release, system.machine);
  printf("\"sshAddress\":\"%s\",\"mpi\":\"", ssh_address);
  print_library();
  fputs("\",", stdout);
  print_interfaces(argv[0]);
  fputs(",\"tcp\":{", stdout);
  print_tcp_settings();
  puts("}}");
  return 0;
}
