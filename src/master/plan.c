// Decides what to do to a clip, from its analysis alone.
#include "dsp/filter.h"

#include <earshot/master.h>

static void plan_tilt(const earshot_analysis *analysis, const earshot_profile *profile,
                      earshot_plan *plan) {
  const earshot_cut tilts[] = {
      {EARSHOT_CUT_PRESENCE, profile->tilt.bell_hz, profile->tilt.bell_q, 0,
       analysis->presence_db - analysis->body_db - profile->tilt.presence_db},
      {EARSHOT_CUT_AIR, profile->tilt.shelf_hz, M_SQRT1_2, 0,
       analysis->air_db - analysis->body_db - profile->tilt.air_db}};
  for (size_t i = 0; i < COUNT(tilts); i++) {
    earshot_cut cut = tilts[i];
    cut.cut_db = cut.excess_db > 0 ? fmin(cut.excess_db, profile->tilt.max_cut_db) : 0;
    if (cut.cut_db > 0 && cut.cut_db >= profile->tilt.min_cut_db && filter_fits(cut.hz, plan->rate))
      plan->cuts[plan->cut_count++] = cut;
  }
}

static void plan_notches(const earshot_analysis *analysis, const earshot_profile *profile,
                         earshot_plan *plan) {
  for (int i = 0; profile->notches.enabled && i < analysis->resonance_count; i++) {
    const earshot_resonance *found = &analysis->resonances[i];
    double height = clamp((found->hz - profile->notches.low_hz) /
                              fmax(profile->notches.high_hz - profile->notches.low_hz, 1),
                          0, 1);
    double deepest = profile->notches.low_max_db +
                     height * (profile->notches.high_max_db - profile->notches.low_max_db);
    double cut_db =
        fmin(profile->notches.share * (found->excess_db - profile->notches.above_db), deepest);
    if (cut_db > 0 && filter_fits(found->hz, plan->rate))
      plan->cuts[plan->cut_count++] =
          (earshot_cut){EARSHOT_CUT_NOTCH, found->hz,
                        clamp(found->q, profile->notches.min_q, profile->notches.max_q), cut_db,
                        found->excess_db};
  }
}

static earshot_seal choose_seal(const earshot_analysis *analysis, const earshot_profile *profile) {
  if (profile->sealing == EARSHOT_SEALING_NEVER)
    return EARSHOT_SEAL_NONE;
  if (analysis->info.loop.end)
    return EARSHOT_SEAL_AUTHORED;
  if (profile->sealing != EARSHOT_SEALING_ALWAYS)
    return EARSHOT_SEAL_NONE;
  if (analysis->seam <= profile->seal.clean_seam)
    return EARSHOT_SEAL_CLEAN;
  bool ends = analysis->tail_db <= analysis->head_db - profile->seal.ending_drop_db ||
              analysis->tail_db < profile->seal.ending_level_db;
  return ends                   ? EARSHOT_SEAL_ENDING
         : profile->keep_length ? EARSHOT_SEAL_AUTHORED
                                : EARSHOT_SEAL_CROSSFADE;
}

void earshot_plan_make(const earshot_analysis *analysis, const earshot_profile *profile,
                       earshot_plan *plan) {
  *plan = (earshot_plan){.rate = profile->rate,
                         .harshness = profile->harshness,
                         .level = profile->level,
                         .seal = choose_seal(analysis, profile),
                         .seal_rules = profile->seal};
  if (gain_to_db(fabs(analysis->dc)) > profile->dc.threshold_db)
    plan->dc_corner_hz = profile->dc.corner_hz;
  plan_tilt(analysis, profile, plan);
  plan_notches(analysis, profile, plan);
}
