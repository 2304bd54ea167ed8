// Finds the gain that reaches the target once the limiter has acted, and applies both.
#include "base/split.h"
#include "dsp/limiter.h"
#include "dsp/true_peak.h"
#include "master/stages.h"
#include "master/trial_meter.h"

#include <stdlib.h>

// How near the search gets, and how near counts as reaching the target, in LU.
#define AIM 0.02
#define REACHED 0.1

enum { MOST_TRIALS = 16 };

typedef struct search {
  const earshot_clip *clip;
  const earshot_level_goal *goal;
  trial_meter meter;
  float *peaks, *gains, top, gain;
  bool limited; // whether `gains` and the meter hold a limiter's work
  float deepest;
} search;

static void run_limiter(search *state, float ceiling) {
  limiter computer;
  limiter_init(&computer, state->goal->lookahead_ms, state->goal->release_ms, state->clip->rate);
  size_t cells = cells_for(state->clip->frames), delay = (size_t)limiter_delay(&computer);
  for (size_t cell = 0; cell <= cells + delay; cell++) {
    float gain = limiter_step(
        &computer, cell < cells && state->peaks[cell] > ceiling ? ceiling / state->peaks[cell] : 1);
    if (cell >= delay)
      state->gains[cell - delay] = gain;
  }
  pin_gains_at_wrap(state->clip, state->gains, state->goal->lookahead_ms, state->goal->release_ms);
}

// The loudness that a gain would give, after the limiter.
static double try_gain(search *state, double gain_db) {
  float ceiling = (float)db_to_gain(state->goal->ceiling_db - gain_db);
  bool limited = state->top > ceiling * 1.00001F;
  if (limited)
    run_limiter(state, ceiling);
  if (limited || state->limited)
    trial_meter_run(&state->meter, state->clip, limited ? state->gains : NULL);
  state->limited = limited;
  state->deepest = limited ? state->top / ceiling : 1;
  return trial_meter_lufs(&state->meter, gain_db);
}

// Loudness rises with gain, ever more slowly as the limiter works. This steps along the last
// slope, and halves the bracket when a step would leave it.
static double find_gain(search *state, double first_guess, double low, double high) {
  double gain = clamp(first_guess, low, high), slope = 1,
         miss = state->goal->target_lufs - try_gain(state, gain);
  bool low_tried = false, high_tried = false;
  for (int trial = 1; trial < MOST_TRIALS && fabs(miss) > AIM && isfinite(miss); trial++) {
    if (miss > 0 ? gain >= high : gain <= low)
      break;
    *(miss > 0 ? &low : &high) = gain;
    *(miss > 0 ? &low_tried : &high_tried) = true;
    double next = clamp(gain + miss / slope, low, high);
    if ((next >= high && high_tried) || (next <= low && low_tried))
      next = (low + high) / 2;
    double next_miss = state->goal->target_lufs - try_gain(state, next);
    slope = clamp((miss - next_miss) / (next - gain), 0.02, 2);
    gain = next;
    miss = next_miss;
  }
  return gain;
}

static earshot_limit what_stopped_it(const earshot_level_goal *goal, double lufs, double gain_db) {
  if (!isfinite(lufs) || fabs(lufs - goal->target_lufs) <= REACHED)
    return EARSHOT_LIMIT_NONE;
  if (!isnan(goal->gain_db))
    return EARSHOT_LIMIT_FIXED_GAIN;
  if (lufs > goal->target_lufs)
    return EARSHOT_LIMIT_AUTHORITY;
  if (gain_db < goal->max_lift_db - AIM)
    return EARSHOT_LIMIT_HEADROOM;
  return goal->target_is_cap ? EARSHOT_LIMIT_NONE : EARSHOT_LIMIT_AUTHORITY;
}

static void choose_gain(search *state, earshot_report *report) {
  const earshot_level_goal *goal = state->goal;
  trial_meter_run(&state->meter, state->clip, NULL);
  double lufs = trial_meter_lufs(&state->meter, 0),
         wanted = isfinite(lufs) ? goal->target_lufs - lufs : 0;
  bool fixed = !isnan(goal->gain_db);
  double first_guess = fixed ? goal->gain_db : clamp(wanted, -goal->max_cut_db, goal->max_lift_db);
  state->top = clip_true_peak(state->clip, NULL, 0);
  double highest = isfinite(lufs)
                       ? clamp(goal->ceiling_db + goal->max_limiting_db - gain_to_db(state->top), 0,
                               goal->max_lift_db)
                       : 0;
  if (fixed)
    highest = goal->gain_db;
  // Well clear of the ceiling the limiter is never needed, and nor is each cell's peak.
  if (gain_to_db(state->top) + fmin(first_guess + 1, highest) <= goal->ceiling_db)
    highest = fmin(highest, goal->ceiling_db - gain_to_db(state->top));
  else
    clip_true_peak(state->clip, state->peaks, (float)db_to_gain(goal->ceiling_db - highest));
  report->gain_db = find_gain(state, first_guess,
                              fixed            ? highest
                              : isfinite(lufs) ? -goal->max_cut_db
                                               : 0,
                              highest);
  report->lufs = trial_meter_lufs(&state->meter, report->gain_db);
  report->limiter_db = gain_to_db(state->deepest);
  report->limited_by = what_stopped_it(goal, report->lufs, report->gain_db);
}

static void apply_to_span(void *context, span cells) {
  const search *state = context;
  for (int c = 0; c < state->clip->channels; c++) {
    float *samples = state->clip->plane[c] + cells.first * CELL;
    kernels()->apply_gains(samples, samples, cells.end - cells.first, state->gains + cells.first,
                           state->gain);
  }
}

bool set_level(earshot_clip *clip, const earshot_level_goal *goal, float *curve,
               earshot_report *report, earshot_error *error) {
  size_t cells = cells_for(clip->frames);
  search state = {
      .clip = clip, .goal = goal, .gains = curve, .peaks = malloc(cells * sizeof(float))};
  bool ready = (state.peaks || fail_memory(error)) && trial_meter_open(&state.meter, clip, error);
  if (ready) {
    choose_gain(&state, report);
    state.gain = (float)db_to_gain(report->gain_db);
    for (size_t i = 0; !state.limited && i <= cells; i++)
      curve[i] = 1;
    if (state.limited || state.gain != 1)
      clip_each_span(clip, cells, apply_to_span, &state);
    report->true_peak_db =
        gain_to_db(state.limited ? clip_true_peak(clip, NULL, 0) : state.top * state.gain);
  }
  trial_meter_close(&state.meter);
  free(state.peaks);
  return ready;
}
