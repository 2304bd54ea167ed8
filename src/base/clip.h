// The clip: one plane of floats a channel, with silence on both sides for kernels to run into.
#ifndef EARSHOT_BASE_CLIP_H
#define EARSHOT_BASE_CLIP_H

#include "base/error.h"

#include <earshot/clip.h>
#include <stdatomic.h>

enum {
  CLIP_MAX_CHANNELS = 8,
  CLIP_MIN_RATE = 1000,
  CLIP_MAX_RATE = 768000,
  CLIP_MAX_HOURS = 4,
  CLIP_PADDING = 60, // with malloc's 16-byte header, this starts a large plane on a cache line
  CLIP_TAG_SIZE = 1024
};

typedef enum speaker {
  SPEAKER_LEFT,
  SPEAKER_RIGHT,
  SPEAKER_CENTRE,
  SPEAKER_LFE,
  SPEAKER_LEFT_SURROUND,
  SPEAKER_RIGHT_SURROUND,
  SPEAKER_REAR_CENTRE
} speaker;

typedef enum clip_tag { TAG_TITLE, TAG_ARTIST, TAG_COPYRIGHT, TAG_COUNT } clip_tag;

// Starts zeroed. Planes outlive clip_reset, so a worker that reuses a clip reuses its pages.
struct earshot_clip {
  float *plane[CLIP_MAX_CHANNELS];
  size_t capacity[CLIP_MAX_CHANNELS];
  speaker speakers[CLIP_MAX_CHANNELS];
  int channels, rate;
  int bits; // of the file that it came from, if that was 24 or float; else 0
  size_t frames;
  earshot_loop loop;
  char tags[TAG_COUNT][CLIP_TAG_SIZE];
  atomic_int *idle_workers; // how many may help with it just now; NULL for none
  atomic_int own_workers;   // where that points when no batch lends any
};

// Empties the clip and gives it a format, with speakers in WAV order.
bool clip_reset(earshot_clip *clip, int channels, int rate, earshot_error *error);

// Refuses a length past the limits, without allocating.
bool clip_length_allowed(size_t frames, int channels, int rate, earshot_error *error);

// Makes room for `frames` in all, keeping the samples.
bool clip_reserve(earshot_clip *clip, size_t frames, earshot_error *error);

// Sets the length, within what is reserved, and silences the padding after it.
void clip_set_frames(earshot_clip *clip, size_t frames);

// Copy `count` frames, from `first` on, out of the planes and into them.
void clip_get_interleaved(const earshot_clip *clip, size_t first, size_t count, float *samples);
void clip_put_interleaved(earshot_clip *clip, size_t first, size_t count, const float *samples);

bool clip_append_interleaved(earshot_clip *clip, const float *samples, size_t frames,
                             earshot_error *error);
bool clip_copy(earshot_clip *copy, const earshot_clip *clip, earshot_error *error);

// Reads a stretch of a channel as if it went round `loop` for ever in both directions.
void clip_read_around(const earshot_clip *clip, int channel, earshot_loop loop, ptrdiff_t first,
                      size_t count, float *out);

// The loop, or else the whole clip.
earshot_loop clip_loop_or_whole(const earshot_clip *clip);

void clip_release(earshot_clip *clip);

#endif
