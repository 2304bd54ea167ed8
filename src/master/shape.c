// The fixed filters: DC removal, tilt and notches.
#include "base/split.h"
#include "dsp/filter.h"
#include "master/stages.h"

#include <string.h>

// Long enough for a notch to forget how it started.
#define NOTCH_SETTLES_SECONDS 0.05

// Filters exactly `count` samples, leaving those after them alone.
static void filter_span(const cascade *system, cascade_state *state, float *samples, size_t count) {
  size_t whole = count / CELL * CELL;
  float rest[CELL] = {0};
  kernels()->filter(system, state, samples, samples, count / CELL);
  memcpy(rest, samples + whole, (count - whole) * sizeof *rest);
  kernels()->filter(system, state, rest, rest, 1);
  memcpy(samples + whole, rest, (count - whole) * sizeof *rest);
}

// Digital silence at either end is left as it is, and neither edge of the rest grows.
static void remove_dc_between_edges(const cascade *system, float *samples, size_t count,
                                    size_t period) {
  while (count && samples[count - 1] == 0)
    count--;
  for (; count && samples[0] == 0; count--)
    samples++;
  if (!count)
    return;
  double sum = 0, first = samples[0], last = fabsf(samples[count - 1]);
  size_t opening = MIN(count, period), closing = MIN(count - 1, period / 2);
  for (size_t i = 0; i < opening; i++)
    sum += samples[i];
  cascade_state state = {
      {0, (float)clamp(sum / (double)opening, fmin(0, 2 * first), fmax(0, 2 * first))}};
  filter_span(system, &state, samples, count);
  double step = samples[count - 1] - clamp(samples[count - 1], -last, last);
  for (size_t i = 1; i <= closing; i++)
    samples[count - 1 - closing + i] -= (float)(step * ease((double)i / (double)closing));
}

typedef struct pass {
  cascade system;
  earshot_clip *clip;
  bool circle;
  double settles_seconds;
} pass;

static void filter_channel(void *context, int channel) {
  const pass *job = context;
  cascade_state state =
      job->circle ? cascade_state_from_wrap(&job->system, job->clip, channel, job->settles_seconds)
                  : (cascade_state){0};
  filter_span(&job->system, &state, job->clip->plane[channel], job->clip->frames);
}

static void remove_dc_from_one_shot(void *context, int channel) {
  const pass *job = context;
  remove_dc_between_edges(&job->system, job->clip->plane[channel], job->clip->frames,
                          seconds_to_frames(job->settles_seconds, job->clip->rate));
}

void remove_dc(earshot_clip *clip, double corner_hz, bool circle) {
  // s(s + 1) / (s + 1)^2 is a first-order high-pass, which turns the bass's phase least.
  section high_pass = section_make(corner_hz, 0.5, clip->rate, 1, 0.5, 0);
  pass job = {.clip = clip, .circle = circle, .settles_seconds = (circle ? 2.5 : 0.5) / corner_hz};
  cascade_design(&job.system, &high_pass, 1);
  clip_each_channel(clip, circle ? filter_channel : remove_dc_from_one_shot, &job);
}

void apply_cuts(earshot_clip *clip, const earshot_cut *cuts, int count, bool circle) {
  if (!count)
    return;
  section sections[CASCADE_MAX_SECTIONS];
  for (int i = 0; i < count; i++)
    sections[i] = cuts[i].kind == EARSHOT_CUT_AIR
                      ? section_high_shelf(cuts[i].hz, -cuts[i].cut_db, clip->rate)
                      : section_bell(cuts[i].hz, cuts[i].q, -cuts[i].cut_db, clip->rate);
  pass job = {.clip = clip, .circle = circle, .settles_seconds = NOTCH_SETTLES_SECONDS};
  cascade_design(&job.system, sections, count);
  clip_each_channel(clip, filter_channel, &job);
}
