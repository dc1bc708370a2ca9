/* The probe must not fill a queue and then measure it. It starts slowly, and backs off while even the quickest of its
 * recent round trips is well above the quickest of all. */
#include "probe.h"

#define PERIOD_SECONDS 0.2
#define LEAST_SAMPLES 10
#define MOST_SAMPLES 512
#define FIRST_SLOWDOWN 3
#define MOST_SLOWDOWN 8
#define QUEUE_SECONDS 0.015

static double least_seconds = 1e9, recent_seconds, slowed = FIRST_SLOWDOWN;

double slowdown(void) { return slowed; }
double least_round_trip(void) { return least_seconds; }
double recent_round_trip(void) { return recent_seconds ?: least_seconds < 1e9 ? least_seconds : 0; }

static int ascending(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

void note_round_trip(double seconds) {
  static double samples[MOST_SAMPLES], period_start;
  static int count;
  least_seconds = smaller(least_seconds, seconds);
  if (count < MOST_SAMPLES) samples[count++] = seconds;
  if (count < LEAST_SAMPLES || now() < period_start + PERIOD_SECONDS) return;
  qsort(samples, count, sizeof *samples, ascending);
  recent_seconds = samples[0];
  /* Jitter lifts the least of a few samples too, but it spreads them, as a standing queue does not. */
  int queued = samples[0] - least_seconds > QUEUE_SECONDS + 2 * (samples[count / 4] - samples[0]);
  slowed = queued ? smaller(MOST_SLOWDOWN, 1.5 * slowed) : larger(1, 0.6 * slowed);
  count = 0;
  period_start = now();
}
