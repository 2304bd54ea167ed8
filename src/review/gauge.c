#include "review/gauge.h"

static void take_frames(const gauge *self, const mixer *state, size_t first, size_t count,
                        earshot_clip *piece) {
  for (int c = 0; c < 2; c++)
    memcpy(piece->plane[c], state->output.ready[2 + 2 * self->bus + c] + first,
           count * sizeof(float));
  clip_set_frames(piece, count);
}

// The part of the ready block that lies from `from` up to `to`, as a piece.
static bool take_window(const gauge *self, const mixer *state, uint64_t from, uint64_t to,
                        earshot_clip *piece) {
  size_t skipped, count = mixer_ready_span(state, to, &skipped),
                  early = mixer_ready_span(state, from, &skipped);
  if (count > early)
    take_frames(self, state, skipped + early, count - early, piece);
  return count > early;
}

bool gauge_feed(gauge *self, const mixer *state, uint64_t end, earshot_clip *piece,
                earshot_error *error) {
  uint64_t to = MIN(self->to, end);
  // The peak filter is given what lies beside the window, or it would ring at the cuts.
  uint64_t lead = MIN(self->from, (uint64_t)2 * PEAK_REACH),
           settled = self->from + (lead ? PEAK_REACH : 0);
  if (take_window(self, state, self->from - lead, MIN(settled, to), piece)) {
    peak_meter_add(&self->peaks, piece);
    self->peaks.peak = 0;
  }
  if (take_window(self, state, settled, MIN(to + PEAK_REACH, end), piece))
    peak_meter_add(&self->peaks, piece);
  self->reaches_end = to + PEAK_REACH >= end;
  if (!take_window(self, state, self->from, to, piece))
    return true;
  if (!self->meter)
    self->meter = loudness_open(piece, (loudness_options){0}, error);
  return self->meter && loudness_add(self->meter, piece, error);
}

bool gauge_close(gauge *self, bool conclude, earshot_error *error) {
  self->loudness = (loudness){.lufs = -INFINITY};
  self->true_peak_db =
      gain_to_db(self->reaches_end ? peak_meter_finish(&self->peaks) : self->peaks.peak);
  loudness_meter *meter = self->meter;
  self->meter = NULL;
  return meter ? loudness_close(meter, conclude ? &self->loudness : NULL, error) : conclude;
}
