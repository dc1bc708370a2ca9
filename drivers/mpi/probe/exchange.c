#include "probe.h"

/* exchange BYTES REPEATS: calls back to back. */
void run_exchanges(const char *arguments, double start) {
  int bytes = 0, repeats = 0;
  sscanf(arguments, "%d %d", &bytes, &repeats);
  char *out = malloc(bytes), *in = malloc(bytes);
  if (!out || !in) fail("no memory for two messages of %d bytes", bytes);
  /* Touched now, so that the first call pays no page faults. */
  memset(out, 'o', bytes);
  memset(in, 'i', bytes);
  sleep_until(start);
  for (int repeat = 0; repeat < repeats; repeat++) {
    begin_call();
    exchange_bytes(out, in, bytes);
    end_call();
  }
}
