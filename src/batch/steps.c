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

bool asset_master(asset *file, earshot_clip *clip, const earshot_encoding *encoding,
                  earshot_error *error) {
  earshot_plan_make(&file->input, file->profile, &file->plan);
  return earshot_plan_apply(&file->plan, clip, &file->result, error) &&
         (!file->output || earshot_clip_write(clip, file->output, encoding, error));
}

static bool analyse_step(void *single_mono, size_t index, asset *file, earshot_clip *clip,
                         earshot_error *error) {
  (void)index;
  return asset_measure(file, clip, EARSHOT_SCOPE_ALL, *(bool *)single_mono, error);
}

bool batch_analyse(batch *files, bool single_mono, earshot_error *error) {
  return batch_run(files, analyse_step, &single_mono, error);
}

static bool master_step(void *encoding, size_t index, asset *file, earshot_clip *clip,
                        earshot_error *error) {
  (void)index;
  return asset_measure(file, clip, EARSHOT_SCOPE_LEVELS, false, error) &&
         asset_master(file, clip, encoding, error);
}

bool batch_master(batch *files, const earshot_encoding *encoding, earshot_error *error) {
  earshot_encoding own = *encoding;
  return (!files->options.output_folder || batch_assign_outputs(files, "", ".wav", error)) &&
         batch_run(files, master_step, &own, error);
}
