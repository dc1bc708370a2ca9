/* The site-pair probe. A small note is one packet, and no stream has more in flight than TCP would send at once, so a
 * note is late only if it was lost, whatever the congestion control. */
#include "probe.h"

#define TICKS_PER_SECOND 1e5
/* Opening all streams at once would be a burst. */
#define OPENING_SECONDS 0.4
#define STALL_SECONDS 0.14
/* Near the end the notes thin out, to show the path without the probe's load; then they stop, to let it drain. */
#define CALM_SLOWDOWN 12
#define DRAIN_SECONDS 0.2
#define REPORT_SECONDS 0.5
#define STOP_CHECK_SECONDS 0.1

static struct {
  double gap, large_gap;
  /* By the first host's clock: when the calm begins, when it counts what it has sent, and the end. */
  double calm, cut, end;
} plan;

static struct stream {
  double due, sent_at[WIDEST_WINDOW], allowed_at;
  unsigned sent, answered, stalls;
  int draining;
} streams[MAX_STREAMS];

static int stream_count;
static struct segments at_start[2];

static uint32_t as_ticks(double seconds) { return (uint64_t)(seconds * TICKS_PER_SECOND + 0.5); }

/* Four numbers an exchange: its stream, then how its start, its outward time and its round trip differ from the last
 * one's. That keeps the trace small enough to cross the lossy path itself. A round trip of 0 means no answer. */
static char rows[1 << 16];
static int rows_length;

static void report_rows(void) {
  if (rows_length > 0) report("exchanges", "\"rows\":[%s]", rows + 1);
  rows_length = 0;
}

static void add_row(int stream, double sent_at, uint32_t echoed_tick, double answered_at) {
  static uint32_t last[3];
  uint32_t start = as_ticks(sent_at);
  uint32_t row[] = {start, answered_at ? echoed_tick - start : last[1],
                    answered_at ? larger(1, as_ticks(answered_at) - start) : 0};
  rows_length += sprintf(rows + rows_length, ",%d,%d,%d,%d", carrier->is_large(stream) ? -1 : stream,
                         (int32_t)(row[0] - last[0]), (int32_t)(row[1] - last[1]), (int32_t)(row[2] - last[2]));
  memcpy(last, row, sizeof last);
  if (rows_length > (int)sizeof rows - 64) report_rows();
}

/* Each stall may halve TCP's window, which starts at 10 and is not known here. */
static unsigned window_of(int index) {
  const struct stream *stream = &streams[index];
  if (carrier->is_large(index) || stream->answered < 2 || stream->draining || stream->stalls > 1) return 1;
  return larger(1, smaller(WIDEST_WINDOW >> stream->stalls, least_round_trip() / plan.gap + 0.5));
}

static void send_note(int index, double clock) {
  struct stream *stream = &streams[index];
  int large = carrier->is_large(index);
  double gap = large ? plan.large_gap : plan.gap;
  /* Uneven gaps, so that periodic loss can't lock in step with a stream. */
  stream->due = clock + gap * (0.5 + drand48()) * (large ? 1 : clock > plan.calm ? CALM_SLOWDOWN : slowdown());
  /* However the gaps fall, the byte cap holds. */
  stream->allowed_at += gap;
  stream->due = larger(stream->due, stream->allowed_at);
  stream->sent_at[stream->sent++ % WIDEST_WINDOW] = now();
  carrier->post_note(index, (struct note){htonl(large && stream->sent > 2 ? LARGE_MESSAGE_BYTES : sizeof(struct note)),
                                          htonl(as_ticks(plan.cut - clock)), 0});
}

/* The large stream's second message is small. What the later ones take beyond it is their time in the bottleneck. */
static void pace_large(struct stream *stream, double round_trip) {
  static double small_seconds, least_large_seconds = 1e9;
  if (stream->answered == 2) small_seconds = round_trip;
  else least_large_seconds = smaller(least_large_seconds, round_trip);
  if (stream->answered > 2) stream->due = larger(stream->due, now() + 4 * (least_large_seconds - small_seconds));
}

static void take_echo(int index, struct note echo) {
  struct stream *stream = &streams[index];
  double clock = now(), sent_at = stream->sent_at[stream->answered++ % WIDEST_WINDOW];
  add_row(index, sent_at, ntohl(echo.echoed_tick), clock);
  /* A stream's first exchange includes its connection. */
  if (stream->answered == 1) return;
  if (carrier->is_large(index)) return pace_large(stream, clock - sent_at);
  note_round_trip(clock - sent_at);
  if (!stream->draining && clock - sent_at > recent_round_trip() + larger(STALL_SECONDS, 0.9 * least_round_trip())) {
    stream->stalls++;
    stream->draining = 1;
  }
  if (stream->answered == stream->sent) stream->draining = 0;
}

/* Sends what is due, and returns when the next one is. */
static double send_due_notes(void) {
  double clock = now(), next = 1e300, round_trip = recent_round_trip();
  double queueing = larger(0, round_trip - least_round_trip()), past_end = larger(0, plan.cut + round_trip - plan.end);
  double last_note = plan.cut - DRAIN_SECONDS - queueing - past_end;
  for (int index = 0; index < stream_count && clock < last_note; index++) {
    struct stream *stream = &streams[index];
    if (!carrier->is_open(index) || (carrier->is_large(index) && clock > plan.calm - DRAIN_SECONDS)) continue;
    if (stream->sent - stream->answered >= window_of(index)) continue;
    if (stream->due <= clock) send_note(index, clock);
    next = smaller(next, stream->due);
  }
  return next;
}

static void exchange_until(double deadline) {
  static double report_at;
  while (now() < deadline) {
    struct note echo;
    int index = carrier->await_note(&echo, smaller(send_due_notes(), deadline));
    if (index >= 0) take_echo(index, echo);
    if (rows_length == 0 || now() < report_at) continue;
    report_rows();
    report_at = now() + REPORT_SECONDS;
  }
}

/* The hosts count at matching points of the flow, so that a packet in flight never passes for lost: the first host
 * counts what it has sent, the second counts one trip later, and the first what it has received one more trip later. */
static void report_segments(const struct segments at_cut[2]) {
  for (int large = 0; large < 2; large++) {
    struct segments cut = at_cut[large], first = at_start[large];
    unsigned long long received = carrier->count_segments(large).received;
    if (cut.connections == 0) continue;
    report("segments",
           "\"large\":%s,\"congestionControl\":\"%s\",\"mssBytes\":%d,\"counted\":%s,\"sent\":%lld,\"received\":%lld,"
           "\"retransmitted\":%lld,\"unacknowledged\":%lld",
           large ? "true" : "false", cut.congestion_control, cut.mss_bytes, cut.counted ? "true" : "false",
           cut.sent - first.sent, received - first.received, cut.retransmitted - first.retransmitted, cut.unacknowledged);
  }
}

static void send_notes(void) {
  srand48(as_ticks(now()) + rank);
  for (int index = 0; index < stream_count; index++)
    streams[index].due = streams[index].allowed_at = now() + OPENING_SECONDS * drand48();
  exchange_until(plan.cut);
  struct segments at_cut[] = {carrier->count_segments(0), carrier->count_segments(1)};
  exchange_until(smaller(plan.end, plan.cut + (recent_round_trip() ?: 1e9)));
  report_segments(at_cut);
  for (int index = 0; index < stream_count; index++)
    for (unsigned each = streams[index].answered; each < streams[index].sent; each++)
      add_row(index, streams[index].sent_at[each % WIDEST_WINDOW], 0, 0);
  report_rows();
}

static void echo_notes(void) {
  /* The quickest note tells when the cut is. A rank that hears none in good time waits for the harness's `stop`. */
  for (double cut = 1e300; now() < cut && !is_stopped();) {
    struct note note;
    int index = carrier->await_note(&note, smaller(cut, now() + STOP_CHECK_SECONDS));
    if (index < 0) continue;
    double clock = now();
    cut = smaller(cut, clock + ntohl(note.ticks_left) / TICKS_PER_SECOND);
    note.echoed_tick = htonl(as_ticks(clock));
    carrier->post_note(index, note);
  }
  report_segments((struct segments[]){carrier->count_segments(0), carrier->count_segments(1)});
}

/* echoes END GAP LARGE_GAP CALM_AT CUT_AT END_AT CARRIER_ARGUMENTS... Times are seconds from now. */
void run_echoes(const char *arguments, double start) {
  int end = 0, used = 0;
  sscanf(arguments, "%d %lf %lf %lf %lf %lf %n", &end, &plan.gap, &plan.large_gap, &plan.calm, &plan.cut, &plan.end, &used);
  start = now();
  plan.calm += start, plan.cut += start, plan.end += start;
  stream_count = carrier->open_streams(arguments + used);
  for (int large = 0; large < 2; large++) at_start[large] = carrier->count_segments(large);
  if (end == 0) send_notes();
  else echo_notes();
}
