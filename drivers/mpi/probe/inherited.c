/* Hydra's proxy leaves its control connection open in the ranks that it starts, where it would pass for MPI's own. */
#include "probe.h"

#define HIGHEST_INHERITED 255

__attribute__((constructor)) static void close_inherited_connections(void) {
  const char *launcher = getenv("PMI_FD");
  for (int descriptor = STDERR_FILENO + 1; launcher && descriptor <= HIGHEST_INHERITED; descriptor++) {
    int protocol = 0;
    getsockopt(descriptor, SOL_SOCKET, SO_PROTOCOL, &protocol, &(socklen_t){sizeof protocol});
    if (protocol == IPPROTO_TCP && descriptor != atoi(launcher)) close(descriptor);
  }
}
