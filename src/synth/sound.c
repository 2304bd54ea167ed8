// Lays a sound's strikes out in time. In a loop, whatever runs past the end comes in at the start.
#include "synth/sound.h"

#include "analysis/loudness.h"
#include "codec/codec.h"
#include "dsp/denormals.h"
#include "dsp/fade.h"
#include "dsp/fold.h"
#include "dsp/true_peak.h"
#include "synth/strike.h"
#include "synth/tail.h"

#include <string.h>

#define HIGHEST_PEAK_DB (-1.0)
#define STEADY_OVERLAP_SECONDS 0.25
#define END_FADE_SECONDS 0.003

typedef struct canvas {
  const sound *whole;
  earshot_clip *clip, scratch, recording;
  random_stream random;
  double pitch;
  const earshot_log *log;
  earshot_error *error;
} canvas;

static void add_to_clip(canvas *state, const float *samples, size_t count, size_t first,
                        const strike *hit) {
  earshot_clip *clip = state->clip;
  for (int c = 0; c < clip->channels; c++) {
    double away = clip->channels == 1 ? 0 : fmax(c ? -hit->pan : hit->pan, 0);
    float gain = (float)(hit->gain * cos(fmin(away, 1) * M_PI / 2));
    for (size_t done = 0, at = first % clip->frames, run; done < count; done += run, at = 0) {
      run = MIN(count - done, clip->frames - at);
      for (size_t i = 0; i < run; i++)
        clip->plane[c][at + i] += samples[done + i] * gain;
    }
  }
}

// A steady strike fills a whole loop, and runs on a little so that it can fade into its own start.
static bool play(canvas *state, const layer *part, strike hit, bool steady) {
  size_t total = state->clip->frames, first = seconds_to_frames(part->at + hit.at, SYNTH_RATE);
  size_t count = seconds_to_frames(hit.length, SYNTH_RATE),
         overlap = steady ? MIN(seconds_to_frames(STEADY_OVERLAP_SECONDS, SYNTH_RATE), total) : 0;
  if (first >= total && !state->whole->loop)
    return true;
  if (!state->whole->loop)
    count = MIN(count, total - first);
  if (!clip_reserve(&state->scratch, count + overlap, state->error))
    return false;
  float *samples = state->scratch.plane[0];
  hit.pitch *= state->pitch;
  hit.gain *= db_to_gain(part->level_db);
  hit.pan += part->pan;
  // A whole number of cycles meets itself in phase.
  if (steady && part->hz.count == 1)
    hit.pitch =
        fmax(round(part->hz.items[0] * hit.pitch * hit.length), 1) / hit.length / part->hz.items[0];
  strike_render(part, &state->recording, &hit, steady, SYNTH_RATE, &state->random, samples,
                count + overlap);
  crossfade(samples, samples + count, samples, overlap,
            part->source <= SOURCE_SQUARE && part->hz.count == 1 && part->vibrato.depth == 0);
  add_to_clip(state, samples, count, first, &hit);
  return true;
}

static bool play_grains(canvas *state, const layer *part) {
  const struct grains *cloud = &part->grains;
  random_stream *random = &state->random;
  size_t count = (size_t)fmax(
      round((state->whole->duration - (state->whole->loop ? 0 : part->at + part->length)) *
            cloud->per_second),
      1);
  for (size_t i = 0; i < count; i++) {
    strike hit = {.length = part->length + part->release};
    hit.at = ((double)i + random_between(random, 0, cloud->jitter)) / cloud->per_second;
    hit.pitch = exp2(random_between(random, -1, 1) * cloud->pitch_spread / 12);
    hit.gain = db_to_gain(-random_between(random, 0, cloud->level_spread_db));
    hit.pan = random_between(random, -1, 1) * cloud->pan_spread;
    if (!play(state, part, hit, false))
      return false;
  }
  return true;
}

static bool load_recording(canvas *state, const layer *part) {
  earshot_clip *recording = &state->recording;
  bool loaded = codec_read_path(part->file, recording, state->error);
  if (loaded)
    clip_fold_to_mono(recording);
  loaded = loaded && codec_resample(recording, SYNTH_RATE, false, state->error) &&
           (part->from[1] * SYNTH_RATE < (double)recording->frames ||
            fail(state->error, EARSHOT_ERROR_AUDIO, "it ends before %g s, where a slice starts",
                 part->from[1]));
  if (!loaded)
    error_prefix(state->error, part->file);
  return loaded;
}

static bool play_layer(canvas *state, const layer *part) {
  if (part->file && !load_recording(state, part))
    return false;
  if (part->grains.per_second > 0)
    return play_grains(state, part);
  EACH(note, part->score) {
    strike hit = *note;
    hit.length = (part->length > 0 ? part->length : hit.length) + part->release;
    if (!play(state, part, hit, false))
      return false;
  }
  if (part->notes)
    return true;
  bool steady = state->whole->loop && part->length == 0 && part->at == 0 && part->decay == 0 &&
                part->source != SOURCE_MODES;
  return play(state, part,
              (strike){.length = part->length > 0 ? part->length + part->release
                                                  : state->whole->duration - part->at,
                       .pitch = 1,
                       .gain = 1},
              steady);
}

// To the loudness or the peak that the recipe asks for, whichever is quieter. With neither, the
// layers keep their own levels unless they would clip.
static bool set_overall_level(const sound *whole, earshot_clip *clip, const earshot_log *log,
                              earshot_error *error) {
  loudness heard = {0};
  if (!isnan(whole->lufs) && !loudness_of_clip(clip, (loudness_options){0}, &heard, error))
    return false;
  double peak_db = gain_to_db(clip_true_peak(clip, NULL, 0));
  double gain_db = fmin(isnan(whole->lufs) && isnan(whole->peak_db) ? 0 : whole->lufs - heard.lufs,
                        (isnan(whole->peak_db) ? HIGHEST_PEAK_DB : whole->peak_db) - peak_db);
  if (isnan(whole->peak_db) && heard.lufs + gain_db < whole->lufs - 0.1)
    log_warning(log, "%s reaches %.1f LUFS, not %g: its peaks allow no more", whole->id,
                heard.lufs + gain_db, whole->lufs);
  float gain = isfinite(gain_db) ? (float)db_to_gain(gain_db) : 1;
  for (int c = 0; c < clip->channels; c++)
    for (size_t i = 0; i < clip->frames; i++)
      clip->plane[c][i] *= gain;
  return true;
}

static bool paint(canvas *state, int take) {
  const sound *whole = state->whole;
  earshot_clip *clip = state->clip;
  size_t frames = seconds_to_frames(whole->duration, SYNTH_RATE);
  if (!clip_reset(clip, whole->channels, SYNTH_RATE, state->error) ||
      !clip_reserve(clip, frames, state->error) ||
      !clip_reset(&state->scratch, 1, SYNTH_RATE, state->error))
    return false;
  for (int c = 0; c < clip->channels; c++)
    memset(clip->plane[c], 0, frames * sizeof(float));
  clip_set_frames(clip, frames);
  clip->loop.end = whole->loop ? frames : 0;
  random_stream seeds = {hash_text((uint64_t)whole->seed << 8 | (uint64_t)take, whole->id)};
  state->pitch = take ? exp2(random_between(&seeds, -1, 1) * whole->variation / 12) : 1;
  EACH(part, whole->layers) {
    state->random.state = random_next(&seeds);
    if (!play_layer(state, part))
      return false;
  }
  if (!add_tail(&whole->tail, clip, state->error))
    return false;
  // A tail that outlasts the sound is brought down gently.
  size_t fade = whole->loop ? 0
                            : MAX(seconds_to_frames(END_FADE_SECONDS, SYNTH_RATE),
                                  whole->tail.decay > 0 ? frames / 8 : 0);
  for (int c = 0; c < clip->channels; c++)
    fade_out(clip->plane[c] + frames - fade, fade);
  return set_overall_level(whole, clip, state->log, state->error);
}

bool sound_render(const sound *whole, int take, earshot_clip *clip, const earshot_log *log,
                  earshot_error *error) {
  float_mode mode = flush_denormals();
  canvas state = {.whole = whole, .clip = clip, .log = log, .error = error};
  bool painted = paint(&state, take);
  clip_release(&state.scratch);
  clip_release(&state.recording);
  float_mode_set(mode);
  return painted;
}
