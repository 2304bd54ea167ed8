// The rules that need a file decoded.
#include "base/path.h"
#include "batch/steps.h"
#include "check/check.h"
#include "codec/codec.h"
#include "dsp/level.h"
#include "engine/rules.h"
#include "master/account.h"

typedef struct findings {
  double leading_seconds, first_db, last_db, bed_tilt_db;
} findings;

typedef struct audit {
  const check_rules *rules;
  findings *found;
} audit;

// The energy in one band over that in the other.
static bool measure_bed(const check_rules *rules, const asset *file, const earshot_clip *clip,
                        findings *found, earshot_error *error) {
  earshot_analysis_settings settings = file->profile->analysis;
  settings.scope = EARSHOT_SCOPE_PLAN;
  settings.body = rules->bed_body;
  settings.presence = rules->bed_presence;
  earshot_analysis bands;
  if (!earshot_analyse(clip, &settings, &bands, error))
    return false;
  found->bed_tilt_db = bands.presence_db - bands.body_db +
                       power_to_db((settings.presence.high_hz - settings.presence.low_hz) /
                                   (settings.body.high_hz - settings.body.low_hz));
  return true;
}

static bool audit_step(void *context, size_t index, asset *file, earshot_clip *clip,
                       earshot_error *error) {
  const audit *state = context;
  findings *found = &state->found[index];
  if (!asset_measure(file, clip, EARSHOT_SCOPE_PLAN, false, error))
    return false;
  size_t first_sound = 0;
  for (double floor = db_to_gain(state->rules->silence_db);
       first_sound < clip->frames && clip_frame_peak(clip, first_sound) < floor;)
    first_sound++;
  *found = (findings){(double)first_sound / clip->rate, gain_to_db(clip_frame_peak(clip, 0)),
                      gain_to_db(clip_frame_peak(clip, clip->frames - 1)), -INFINITY};
  return (file->material != EARSHOT_MATERIAL_AMBIENCE ||
          measure_bed(state->rules, file, clip, found, error)) &&
         asset_master(file, clip, error);
}

static void judge(inspection *state, const asset *file, const findings *found, int mixer_rate) {
  const check_rules *rules = &state->rules;
  const earshot_analysis *in = &file->input;
  const char *id = file->track->id, *path = file->path;
  bool loops = file->plan.seal && file->plan.seal != EARSHOT_SEAL_ENDING,
       is_bed = file->material == EARSHOT_MATERIAL_AMBIENCE;
  if (in->sample_peak_db > 0)
    add_problem(state, RULE_over_full_scale, id, path,
                "%s decodes to %+.2f dBFS, which clips in any player that works in integers",
                file->name, in->sample_peak_db);
  if (!file->plan.seal && found->leading_seconds * 1000 > rules->leading_silence_ms &&
      in->sample_peak_db > rules->silence_db)
    add_problem(state, RULE_leading_silence, id, path,
                "%s starts with %.0f ms of silence, so it will be heard late", file->name,
                found->leading_seconds * 1000);
  if (!file->plan.seal && fmax(found->first_db, found->last_db) > rules->boundary_step_db)
    add_problem(state, RULE_boundary_click, id, path,
                "%s %s on a sample at %.0f dBFS, which clicks", file->name,
                found->first_db > found->last_db ? "starts" : "ends",
                fmax(found->first_db, found->last_db));
  if (loops && in->seam > rules->click_seam)
    add_problem(state, RULE_loop_click, id, path, "%s clicks where it wraps (seam %.1f)%s",
                file->name, in->seam,
                file->track->mastered ? "" : ", so mastering has to blend it");
  if ((file->result.limited_by == EARSHOT_LIMIT_AUTHORITY ||
       file->result.limited_by == EARSHOT_LIMIT_HEADROOM) &&
      !file->track->group &&
      (!file->plan.level.target_is_cap || file->result.lufs > file->plan.level.target_lufs))
    add_problem(state, RULE_target_out_of_reach, id, path,
                "%s masters to %.1f LUFS, not %g, for lack of %s", file->name, file->result.lufs,
                file->plan.level.target_lufs, limit_name(file->result.limited_by));
  if (is_bed && in->info.rate != mixer_rate)
    add_problem(state, RULE_bed_rate, id, path, "%s is at %d Hz, and the mixer at %d Hz",
                file->name, in->info.rate, mixer_rate);
  if (found->bed_tilt_db > -rules->bed_margin_db)
    add_problem(state, RULE_bed_too_bright, id, path,
                "in %s, %g-%g Hz is at %+.1f dB to %g-%g Hz; it should be %g dB under, to leave "
                "room for voices and alerts",
                file->name, rules->bed_presence.low_hz, rules->bed_presence.high_hz,
                found->bed_tilt_db, rules->bed_body.low_hz, rules->bed_body.high_hz,
                rules->bed_margin_db);
}

bool check_audio(inspection *state, earshot_error *error) {
  engine_rules engine;
  audit work = {&state->rules,
                arena_alloc(&state->memory, state->files.assets.count, sizeof(findings))};
  if (!work.found)
    return fail_memory(error);
  if (!state->tracks->tracks.count)
    return true;
  if (!engine_rules_read(state->options->batch.preset, &engine, &state->memory, error) ||
      !batch_run(&state->files, audit_step, &work, error))
    return false;
  double megabytes = 0;
  for (size_t i = 0; i < state->files.assets.count; i++) {
    const asset *file = state->files.assets.items[i];
    if (file->error && path_exists(file->path))
      add_problem(state, RULE_unreadable_file, file->track->id, file->path, "%s: %s", file->name,
                  file->error);
    if (file->error)
      continue;
    judge(state, file, &work.found[i], engine.rate);
    const earshot_clip_info *out = &file->result.info;
    if (file->track->load_policy != POLICY_TRANSIENT)
      megabytes += (double)out->frames * out->channels * sizeof(int16_t) * engine.rate / out->rate /
                   (1 << 20);
  }
  if (megabytes > engine.pcm_budget_mb)
    add_problem(state, RULE_pcm_budget, "library", state->tracks->file,
                "a mission can hold %.1f MB of audio, over the budget of %g MB", megabytes,
                engine.pcm_budget_mb);
  return true;
}
