#include "batch/conform.h"

#include "analysis/loudness.h"
#include "codec/codec.h"
#include "dsp/fade.h"
#include "dsp/fold.h"
#include "dsp/level.h"
#include "dsp/true_peak.h"
#include "master/deliver.h"
#include "master/stages.h"

enum { MOST_ROUNDS = 8 };

#define NEAR_ENOUGH_DB 0.03

bool measure_level(const earshot_clip *clip, level *found, earshot_error *error) {
  loudness heard;
  if (found->measure <= MEASURE_RMS) {
    found->db = power_to_db(clip_mean_square(clip, 0, clip->frames));
    return true;
  }
  if (!loudness_of_clip(
          clip, (loudness_options){.single_mono = found->measure == MEASURE_LUFS_ONE_CHANNEL},
          &heard, error))
    return false;
  found->db = heard.lufs;
  return true;
}

// Silence is judged against the recording's own peak, since its level is about to change.
static void trim_and_fade(earshot_clip *clip, conforming *job) {
  float floor = clip_sample_peak(clip) * (float)db_to_gain(job->rules->silence_db);
  size_t first = 0, end = clip->frames;
  while (first + 1 < end && clip_frame_peak(clip, first) <= floor)
    first++;
  while (end - 1 > first && clip_frame_peak(clip, end - 1) <= floor)
    end--;
  // The fades go over the silence where there is any, which spares the attack.
  size_t rise = seconds_to_frames(job->rules->fade_in_ms / 1000, clip->rate),
         fall = seconds_to_frames(job->rules->fade_out_ms / 1000, clip->rate);
  first -= MIN(first, rise);
  end = MIN(end + fall, clip->frames);
  job->trimmed_head = (double)first / clip->rate;
  job->trimmed_tail = (double)(clip->frames - end) / clip->rate;
  size_t frames = end - first;
  for (int c = 0; c < clip->channels; c++) {
    memmove(clip->plane[c], clip->plane[c] + first, frames * sizeof(float));
    fade_in(clip->plane[c], MIN(rise, frames / 4));
    fade_out(clip->plane[c] + frames - MIN(fall, frames / 4), MIN(fall, frames / 4));
  }
  clip_set_frames(clip, frames);
}

// Encodes the clip at one gain, and measures what that decodes to.
static bool try_gain(const earshot_clip *shaped, earshot_plan *plan, earshot_clip *work,
                     conforming *job, earshot_error *error) {
  // WAV and FLAC seek as they write, which a growing memory stream cannot do.
  FILE *stream = tmpfile();
  if (!stream)
    return fail_system(error, "create", "a temporary file");
  bool done = clip_copy(work, shaped, error) &&
              earshot_plan_apply(plan, work, &job->report, error) &&
              deliver_to_stream(plan, work, &job->encoding, stream, &job->report, error) &&
              (fflush(stream) == 0 || fail_system(error, "write", "a temporary file")) &&
              codec_read(stream, work, error) && measure_level(work, &job->reached, error);
  if (job->encoded)
    fclose(job->encoded);
  job->encoded = stream;
  return done;
}

static bool reach_level(const earshot_clip *shaped, earshot_plan *plan, conforming *job,
                        earshot_error *error) {
  job->reached.measure = job->goal.measure;
  if (!measure_level(shaped, &job->reached, error))
    return false;
  if (!isfinite(job->reached.db))
    return fail(error, EARSHOT_ERROR_AUDIO, "it is silent");
  bool matches = job->goal.measure != MEASURE_NONE, going = true;
  double room = plan->level.ceiling_db - gain_to_db(clip_true_peak(shaped, NULL, 0)),
         highest = room + job->rules->max_limiting_db;
  double slope = 1, miss = matches ? job->goal.db - job->reached.db : fmin(room, 0);
  earshot_clip work = {0};
  plan->level.gain_db = 0;
  for (int round = 0;
       going && (!round || (matches && round < MOST_ROUNDS && fabs(miss) > NEAR_ENOUGH_DB &&
                            (miss < 0 || plan->level.gain_db < highest)));
       round++) {
    double before = job->reached.db,
           step = fmin(plan->level.gain_db + miss / slope, highest) - plan->level.gain_db;
    plan->level.gain_db += step;
    going = try_gain(shaped, plan, &work, job, error);
    slope = round ? clamp((job->reached.db - before) / step, 0.1, 1) : 1;
    miss = job->goal.db - job->reached.db;
  }
  clip_release(&work);
  return going;
}

bool conform_recording(earshot_clip *clip, conforming *job, earshot_error *error) {
  (job->to_mono ? clip_fold_to_mono : clip_fold)(clip);
  earshot_profile *profile = &job->profile;
  profile->analysis.scope = EARSHOT_SCOPE_PLAN;
  earshot_analysis analysis;
  if (!earshot_analyse(clip, &profile->analysis, &analysis, error))
    return false;
  // A loop that is already whole is cut to the frame, and a fade would leave a hole in it.
  bool sounds_at_both_ends = fmin(analysis.head_db, analysis.tail_db) >
                             analysis.sample_peak_db + job->rules->silence_db + 20;
  bool is_loop =
      clip->loop.end || (profile->sealing == EARSHOT_SEALING_ALWAYS && sounds_at_both_ends &&
                         analysis.seam <= profile->seal.clean_seam);
  if (is_loop)
    clip->loop = clip_loop_or_whole(clip);
  // An offset would pass for sound where there is only silence.
  if (gain_to_db(fabs(analysis.dc)) > profile->dc.threshold_db && profile->dc.corner_hz > 0)
    remove_dc(clip, profile->dc.corner_hz, is_circle(clip));
  if (!is_loop && !job->keeps_length)
    trim_and_fade(clip, job);
  // A bed's faded ends would dip each time round, so it is sealed instead.
  earshot_plan plan = {.rate = profile->rate,
                       .level = profile->level,
                       .seal = is_loop                             ? EARSHOT_SEAL_AUTHORED
                               : job->is_bed && !job->keeps_length ? EARSHOT_SEAL_CROSSFADE
                                                                   : EARSHOT_SEAL_NONE,
                       .seal_rules = profile->seal};
  plan.level.ceiling_db = job->rules->ceiling_db;
  plan.level.target_is_cap = true;
  return encoding_settle(&job->encoding, plan.rate, error) && reach_level(clip, &plan, job, error);
}
