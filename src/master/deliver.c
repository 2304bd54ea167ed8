// Lossy coding overshoots, shifts the loudness and leaves a step at a loop's wrap, so a lossy file
// is judged by decoding it.
#include "master/deliver.h"

#include "base/file.h"
#include "codec/codec.h"
#include "dsp/denormals.h"
#include "dsp/seam.h"
#include "dsp/true_peak.h"
#include "master/stages.h"
#include "master/trial_meter.h"

#include <stdlib.h>

enum { MOST_ENCODINGS = 16, BEST_QUALITY = 10 };

#define LOUDNESS_SLACK 0.07

typedef struct trial {
  earshot_encoding encoding;
  char *bytes;
  size_t size;
  earshot_clip decoded;
  double lufs, true_peak_db, seam;
} trial;

static bool encode_and_decode(trial *take, const earshot_clip *clip, earshot_error *error) {
  free(take->bytes);
  take->bytes = NULL;
  FILE *stream = open_memstream(&take->bytes, &take->size);
  if (!stream)
    return fail_memory(error);
  bool encoded =
      codec_encode(clip, &take->encoding, stream, error) && (!ferror(stream) || fail_memory(error));
  if (fclose(stream) != 0 || (encoded && !(stream = fmemopen(take->bytes, take->size, "rb"))))
    return fail_memory(error);
  if (!encoded)
    return false;
  bool decoded = codec_read(stream, &take->decoded, error);
  fclose(stream);
  return decoded && (take->decoded.frames == clip->frames ||
                     fail(error, EARSHOT_ERROR_AUDIO, "it decodes to %zu frames, not %zu",
                          take->decoded.frames, clip->frames));
}

static bool run_trial(trial *take, const earshot_clip *clip, earshot_error *error) {
  trial_meter meter;
  if (!encode_and_decode(take, clip, error) || !trial_meter_open(&meter, &take->decoded, error))
    return false;
  trial_meter_run(&meter, &take->decoded, NULL);
  take->lufs = trial_meter_lufs(&meter, 0);
  trial_meter_close(&meter);
  take->true_peak_db = gain_to_db(clip_true_peak(&take->decoded, NULL, 0));
  take->seam = clip->loop.end ? seam_measure(&take->decoded, clip->loop, 0) : 0;
  return true;
}

// Masters the clip again, to another loudness and ceiling, with as much limiting as that takes.
static bool adjust(earshot_clip *clip, const earshot_level_goal *goal, earshot_report *report,
                   earshot_error *error) {
  earshot_report step = {0};
  float *curve = malloc((cells_for(clip->frames) + CELL) * sizeof *curve);
  bool adjusted = (curve || fail_memory(error)) && set_level(clip, goal, curve, &step, error);
  free(curve);
  report->gain_db += step.gain_db;
  report->limiter_db += step.limiter_db;
  return adjusted;
}

// Leans the loop's two ends against the step and the bend that decoding left between them.
static void counter_step(earshot_clip *clip, const earshot_clip *decoded) {
  size_t count = MIN((size_t)clip->rate / 1000, (clip->loop.end - clip->loop.start) / 4);
  for (int c = 0; c < clip->channels; c++) {
    const float *end = decoded->plane[c] + clip->loop.end,
                *start = decoded->plane[c] + clip->loop.start;
    double before = end[-2] - 2.0 * end[-1] + start[0], after = end[-1] - 2.0 * start[0] + start[1];
    for (size_t i = 0; i < count; i++) {
      double share = ease(1 - (double)i / (double)count), lean = (before - after) / 4,
             bend = (before + after) / 2 * ((double)i + 0.5);
      clip->plane[c][clip->loop.end - 1 - i] += (float)((lean - bend) * share);
      clip->plane[c][clip->loop.start + i] -= (float)((lean + bend) * share);
    }
  }
}

// Coding noise differs at the two ends of a loop, which shows on pure tones. Finer coding comes
// first, then a counter-step, and last a dip, which gives the codec less to be wrong about.
static void attack_seam(trial *take, earshot_clip *clip, const earshot_seal_rules *rules,
                        earshot_report *report) {
  if (take->encoding.quality < BEST_QUALITY) {
    take->encoding.quality = MIN(take->encoding.quality + 2, BEST_QUALITY);
  } else if (report->encodings < MOST_ENCODINGS) {
    counter_step(clip, &take->decoded);
  } else {
    seal_fade_at_wrap(clip, rules);
    report->wrap_faded = true;
  }
}

static bool converge(const earshot_plan *plan, earshot_clip *clip, trial *take,
                     earshot_report *report, earshot_error *error) {
  const double wanted = report->lufs, ceiling = plan->level.ceiling_db,
               clean_peak = report->true_peak_db;
  earshot_level_goal goal = plan->level;
  goal.target_lufs = wanted;
  goal.gain_db = isfinite(wanted) ? NAN : 0;
  goal.max_lift_db = goal.max_cut_db = 3;
  goal.max_limiting_db = 24;
  for (report->encodings = 1; run_trial(take, clip, error); report->encodings++) {
    // Loudness is the first thing to give.
    double over = take->true_peak_db - ceiling,
           drift =
               isfinite(wanted) && isfinite(take->lufs) && report->encodings < MOST_ENCODINGS / 2
                   ? take->lufs - wanted
                   : 0;
    bool drifted =
        drift > LOUDNESS_SLACK || (drift < -LOUDNESS_SLACK && !plan->level.target_is_cap);
    bool clicks = take->seam > plan->seal_rules.click_seam;
    if (over <= 0 && !drifted && !clicks)
      return true;
    if (report->encodings > 2 * MOST_ENCODINGS && clicks)
      return fail(error, EARSHOT_ERROR_AUDIO,
                  "its loop clicks once decoded (seam %.1f), even at the best quality; write it as "
                  "FLAC or WAV",
                  take->seam);
    if (report->encodings > 2 * MOST_ENCODINGS)
      return fail(error, EARSHOT_ERROR_AUDIO,
                  "it still decodes %.1f dB over its ceiling; try a higher quality", over);
    if (clicks)
      attack_seam(take, clip, &plan->seal_rules, report);
    if (over > 0)
      goal.ceiling_db = fmin(goal.ceiling_db, clean_peak) - over - 0.05 * report->encodings;
    if (drifted)
      goal.target_lufs -= drift;
    if (report->encodings >= MOST_ENCODINGS / 2)
      goal.max_lift_db = 0;
    if ((over > 0 || drifted) && !adjust(clip, &goal, report, error))
      return false;
  }
  return false;
}

bool deliver_to_stream(const earshot_plan *plan, earshot_clip *clip,
                       const earshot_encoding *encoding, FILE *stream, earshot_report *report,
                       earshot_error *error) {
  if (!format_is_lossy(encoding->format))
    return codec_encode(clip, encoding, stream, error);
  float_mode mode = flush_denormals();
  trial take = {.encoding = *encoding};
  bool good = converge(plan, clip, &take, report, error);
  if (good) {
    fwrite(take.bytes, 1, take.size, stream);
    if (!report->limited_by && !plan->level.target_is_cap &&
        fabs(take.lufs - plan->level.target_lufs) > 0.1 && isfinite(take.lufs))
      report->limited_by = EARSHOT_LIMIT_HEADROOM;
    report->lufs = take.lufs;
    report->true_peak_db = take.true_peak_db;
    report->seam = take.seam;
  }
  free(take.bytes);
  clip_release(&take.decoded);
  float_mode_set(mode);
  return good;
}

bool earshot_deliver(const earshot_plan *plan, earshot_clip *clip, const char *path,
                     const earshot_encoding *encoding, earshot_report *report,
                     earshot_error *error) {
  earshot_encoding settled = encoding ? *encoding : (earshot_encoding){0};
  output_file file;
  return encoding_settle(&settled, clip->rate, error) && output_open(&file, path, error) &&
         output_close(&file,
                      deliver_to_stream(plan, clip, &settled, file.stream, report, error) ||
                          output_blame(&file, error),
                      error);
}
