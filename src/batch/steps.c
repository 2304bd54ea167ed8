#include "batch/steps.h"

#include "codec/codec.h"

bool asset_measure(asset *file, earshot_clip *clip, earshot_scope scope, bool single_mono,
                   earshot_error *error) {
  earshot_analysis_settings settings = file->profile->analysis;
  settings.scope = scope;
  settings.single_mono = single_mono;
  return codec_read_path(file->path, clip, error) &&
         earshot_analyse(clip, &settings, &file->input, error);
}

static void leave_as_it_is(earshot_plan *plan, bool has_loop) {
  plan->dc_corner_hz = plan->harshness.depth_db = plan->level.gain_db = 0;
  plan->cut_count = 0;
  // Dither may have taken a peak a hair past the ceiling, which is no reason to limit again.
  plan->level.ceiling_db = fmin(plan->level.ceiling_db + 0.05, 0);
  plan->seal = has_loop ? EARSHOT_SEAL_AUTHORED : EARSHOT_SEAL_NONE;
  plan->seal_rules.clean_seam = plan->seal_rules.click_seam += 0.05;
}

bool asset_master(asset *file, earshot_clip *clip, earshot_error *error) {
  earshot_plan_make(&file->input, file->profile, &file->plan);
  if (file->track && file->track->mastered)
    leave_as_it_is(&file->plan, file->input.info.loop.end > 0);
  return earshot_plan_apply(&file->plan, clip, &file->result, error);
}

static bool analyse_step(void *single_mono, size_t index, asset *file, earshot_clip *clip,
                         earshot_error *error) {
  (void)index;
  return asset_measure(file, clip, EARSHOT_SCOPE_ALL, *(bool *)single_mono, error);
}

bool batch_analyse(batch *files, bool single_mono, earshot_error *error) {
  return batch_run(files, analyse_step, &single_mono, error);
}
