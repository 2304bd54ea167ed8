// The chain. Sealing comes first, so that every later stage can treat the loop as a circle and
// the loudness and the ceiling are set on the samples that will be played.
#include "codec/codec.h"
#include "dsp/denormals.h"
#include "dsp/filter.h"
#include "dsp/fold.h"
#include "dsp/seam.h"
#include "dsp/true_peak.h"
#include "master/stages.h"

#include <stdlib.h>

static bool plan_is_sound(const earshot_plan *plan, earshot_error *error) {
  const earshot_level_goal *level = &plan->level;
  bool sound = plan->rate >= 8000 && plan->rate <= CLIP_MAX_RATE && plan->cut_count >= 0 &&
               (size_t)plan->cut_count <= COUNT(plan->cuts) && level->max_lift_db >= 0 &&
               level->max_cut_db >= 0 && level->ceiling_db <= 0 && level->lookahead_ms > 0 &&
               level->release_ms > 0 && plan->seal_rules.crossfade_share >= 0 &&
               plan->seal_rules.crossfade_share <= 0.5;
  for (int i = 0; sound && i < plan->cut_count; i++)
    sound =
        plan->cuts[i].hz > 0 && plan->cuts[i].q > 0 && filter_fits(plan->cuts[i].hz, plan->rate);
  return sound || fail(error, EARSHOT_ERROR_INVALID, "the plan holds a value that is out of range");
}

static bool run_chain(const earshot_plan *plan, earshot_clip *clip, earshot_report *report,
                      earshot_error *error) {
  clip_fold(clip);
  // An ending's edges are faded once its offset has gone; a loop must be whole before it is
  // filtered.
  bool ends = plan->seal == EARSHOT_SEAL_ENDING;
  if (!ends)
    seal_join(clip, plan->seal, &plan->seal_rules);
  bool circle = !ends && is_circle(clip);
  if (plan->dc_corner_hz > 0)
    remove_dc(clip, plan->dc_corner_hz, circle);
  if (ends)
    seal_join(clip, plan->seal, &plan->seal_rules);
  if (!codec_resample(clip, plan->rate, circle, error))
    return false;
  apply_cuts(clip, plan->cuts, plan->cut_count, circle);

  float *curve = malloc((cells_for(clip->frames) + CELL) * sizeof *curve);
  if (!curve)
    return fail_memory(error);
  report->harshness_db = soften_harshness(clip, &plan->harshness, circle, curve);
  // Mending before the level is set keeps the figures exact; only gain lifting a kink out of the
  // dither, or the limiter flattening what surrounds it, leaves anything for afterwards.
  seal_mend(clip, &plan->seal_rules, &report->wrap_faded);
  bool levelled = set_level(clip, &plan->level, curve, report, error);
  if (levelled && seal_mend(clip, &plan->seal_rules, &report->wrap_faded))
    report->true_peak_db = gain_to_db(clip_true_peak(clip, NULL, 0));
  free(curve);
  report->info = earshot_clip_describe(clip);
  report->seam = clip->loop.end ? seam_measure(clip, clip->loop, 0) : 0;
  return levelled;
}

bool earshot_plan_apply(const earshot_plan *plan, earshot_clip *clip, earshot_report *report,
                        earshot_error *error) {
  earshot_report unused = {0};
  report = report ? report : &unused;
  *report = (earshot_report){0};
  float_mode mode = flush_denormals();
  bool applied = plan_is_sound(plan, error) && run_chain(plan, clip, report, error);
  float_mode_set(mode);
  return applied;
}
