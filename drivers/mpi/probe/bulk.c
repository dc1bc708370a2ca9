#include "probe.h"

#define CHUNK_BYTES 32768

/* bulk: the first host sends to the second until the harness stops the job. */
void run_bulk(const char *arguments, double start) {
  static char chunk[CHUNK_BYTES];
  (void)arguments;
  sleep_until(start);
  begin_call();
  for (;;) {
    if (rank < pairs) send_bytes(chunk, sizeof chunk);
    else receive_bytes(chunk, sizeof chunk);
  }
}
