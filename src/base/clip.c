#include "base/clip.h"

#include <stdlib.h>
#include <string.h>

#define MAX_SAMPLES ((size_t)1 << 31)

static void release_planes(earshot_clip *clip, int first) {
  for (int c = first; c < CLIP_MAX_CHANNELS; c++) {
    if (clip->plane[c])
      free(clip->plane[c] - CLIP_PADDING);
    clip->plane[c] = NULL;
    clip->capacity[c] = 0;
  }
}

bool clip_reset(earshot_clip *clip, int channels, int rate, earshot_error *error) {
  enum {
    L = SPEAKER_LEFT,
    R = SPEAKER_RIGHT,
    C = SPEAKER_CENTRE,
    LFE = SPEAKER_LFE,
    LS = SPEAKER_LEFT_SURROUND,
    RS = SPEAKER_RIGHT_SURROUND,
    CS = SPEAKER_REAR_CENTRE
  };
  static const uint8_t wav_order[CLIP_MAX_CHANNELS][CLIP_MAX_CHANNELS] = {
      {C},
      {L, R},
      {L, R, C},
      {L, R, LS, RS},
      {L, R, C, LS, RS},
      {L, R, C, LFE, LS, RS},
      {L, R, C, LFE, CS, LS, RS},
      {L, R, C, LFE, LS, RS, LS, RS}};
  if (channels < 1 || channels > CLIP_MAX_CHANNELS)
    return fail(error, EARSHOT_ERROR_AUDIO, "it has %d channels; the limit is 1 to %d", channels,
                CLIP_MAX_CHANNELS);
  if (rate < CLIP_MIN_RATE || rate > CLIP_MAX_RATE)
    return fail(error, EARSHOT_ERROR_AUDIO, "its sample rate is %d Hz; the limit is %d to %d Hz",
                rate, CLIP_MIN_RATE, CLIP_MAX_RATE);
  release_planes(clip, channels);
  clip->channels = channels;
  clip->rate = rate;
  clip->frames = 0;
  clip->bits = 0;
  clip->loop = (earshot_loop){0};
  memset(clip->tags, 0, sizeof clip->tags);
  for (int c = 0; c < channels; c++)
    clip->speakers[c] = (speaker)wav_order[channels - 1][c];
  return true;
}

bool clip_length_allowed(size_t frames, int channels, int rate, earshot_error *error) {
  if (frames <= (size_t)CLIP_MAX_HOURS * 3600 * (size_t)rate &&
      frames <= MAX_SAMPLES / (size_t)channels)
    return true;
  return fail(error, EARSHOT_ERROR_AUDIO,
              "it is too long: the limit is %d hours, and %zu samples over all channels",
              CLIP_MAX_HOURS, MAX_SAMPLES);
}

bool clip_reserve(earshot_clip *clip, size_t frames, earshot_error *error) {
  if (!clip_length_allowed(frames, clip->channels, clip->rate, error))
    return false;
  for (int c = 0; c < clip->channels; c++) {
    if (clip->plane[c] && frames <= clip->capacity[c])
      continue;
    size_t capacity = MAX(frames, clip->capacity[c] + clip->capacity[c] / 4);
    size_t size = (capacity + (size_t)2 * CLIP_PADDING) * sizeof(float);
    float *block = realloc(clip->plane[c] ? clip->plane[c] - CLIP_PADDING : NULL, size);
    if (!block)
      return fail_memory(error);
    memset(block, 0, CLIP_PADDING * sizeof *block);
    clip->plane[c] = block + CLIP_PADDING;
    clip->capacity[c] = capacity;
  }
  return true;
}

void clip_set_frames(earshot_clip *clip, size_t frames) {
  clip->frames = frames;
  for (int c = 0; c < clip->channels; c++)
    memset(clip->plane[c] + frames, 0, CLIP_PADDING * sizeof(float));
}

// Stereo has a loop of its own here and below, which the compiler turns into vector code.
void clip_get_interleaved(const earshot_clip *clip, size_t first, size_t count, float *samples) {
  size_t channels = (size_t)clip->channels;
  for (size_t i = 0; channels == 2 && i < count; i++) {
    samples[2 * i] = clip->plane[0][first + i];
    samples[2 * i + 1] = clip->plane[1][first + i];
  }
  for (size_t c = 0; channels != 2 && c < channels; c++)
    for (size_t i = 0; i < count; i++)
      samples[i * channels + c] = clip->plane[c][first + i];
}

void clip_put_interleaved(earshot_clip *clip, size_t first, size_t count, const float *samples) {
  size_t channels = (size_t)clip->channels;
  for (size_t i = 0; channels == 2 && i < count; i++) {
    clip->plane[0][first + i] = samples[2 * i];
    clip->plane[1][first + i] = samples[2 * i + 1];
  }
  for (size_t c = 0; channels != 2 && c < channels; c++)
    for (size_t i = 0; i < count; i++)
      clip->plane[c][first + i] = samples[i * channels + c];
}

bool clip_append_interleaved(earshot_clip *clip, const float *samples, size_t frames,
                             earshot_error *error) {
  if (!clip_reserve(clip, clip->frames + frames, error))
    return false;
  clip_put_interleaved(clip, clip->frames, frames, samples);
  clip_set_frames(clip, clip->frames + frames);
  return true;
}

bool clip_copy(earshot_clip *copy, const earshot_clip *clip, earshot_error *error) {
  if (!clip_reset(copy, clip->channels, clip->rate, error) ||
      !clip_reserve(copy, clip->frames, error))
    return false;
  for (int c = 0; c < clip->channels; c++)
    memcpy(copy->plane[c], clip->plane[c], clip->frames * sizeof(float));
  memcpy(copy->speakers, clip->speakers, sizeof copy->speakers);
  memcpy(copy->tags, clip->tags, sizeof copy->tags);
  copy->loop = clip->loop;
  clip_set_frames(copy, clip->frames);
  return true;
}

void clip_read_around(const earshot_clip *clip, int channel, earshot_loop loop, ptrdiff_t first,
                      size_t count, float *out) {
  ptrdiff_t length = (ptrdiff_t)(loop.end - loop.start);
  size_t at = loop.start + (size_t)((first % length + length) % length);
  for (size_t run; count; count -= run, out += run, at = loop.start) {
    run = MIN(count, loop.end - at);
    memcpy(out, clip->plane[channel] + at, run * sizeof *out);
  }
}

earshot_loop clip_loop_or_whole(const earshot_clip *clip) {
  return clip->loop.end ? clip->loop : (earshot_loop){0, clip->frames};
}

void clip_release(earshot_clip *clip) {
  release_planes(clip, 0);
}

earshot_clip_info earshot_clip_describe(const earshot_clip *clip) {
  return (earshot_clip_info){clip->rate, clip->channels, clip->frames, clip->loop};
}

void earshot_clip_samples(const earshot_clip *clip, float *samples) {
  clip_get_interleaved(clip, 0, clip->frames, samples);
}

void earshot_clip_destroy(earshot_clip *clip) {
  if (clip)
    clip_release(clip);
  free(clip);
}
