#include "mix/pcm.h"

#include "dsp/dither.h"
#include "dsp/fade.h"
#include "dsp/level.h"
#include "dsp/seam.h"

#include <stdlib.h>
#include <string.h>

enum {
  LEAD = 32,
  LONGEST_BLEND = 1024,
  TAIL_ROOM = LEAD + LONGEST_BLEND + 2 * WRAP_DELAY + PCM_PADDING
};

#define BLEND_SECONDS 0.003
#define SMOOTH_SEAM 1.2
#define AUDIBLE_STEP 0.003F

static void round_channel(earshot_clip *clip, int channel, int16_t *out) {
  int32_t whole[CHUNK];
  for (size_t first = 0; first < clip->frames; first += CHUNK) {
    size_t count = MIN(clip->frames - first, (size_t)CHUNK);
    float *samples = clip->plane[channel] + first;
    dither_samples(samples, count, channel, first, 16, whole);
    for (size_t i = 0; i < count; i++) {
      out[first + i] = (int16_t)whole[i];
      samples[i] = (float)whole[i] / 32768;
    }
  }
}

static bool is_loud_at(const earshot_clip *clip, size_t frame) {
  return clip_frame_peak(clip, frame) > AUDIBLE_STEP;
}

// A clip that was not sealed is blended into its own start when it loops, which keeps its length.
// One that was sealed stops mid-sound when it plays once, so it is faded.
static void build_tail(pcm *made, const earshot_clip *clip, bool loops, int16_t *room) {
  earshot_loop span = loops ? made->loop : (earshot_loop){0, clip->frames};
  bool sealed = made->sealed, changed = loops ? !sealed && seam_measure(clip, span, 0) > SMOOTH_SEAM
                                              : sealed && is_loud_at(clip, clip->frames - 1);
  size_t blend = changed
                     ? MIN(MIN(seconds_to_frames(BLEND_SECONDS, clip->rate), (size_t)LONGEST_BLEND),
                           (span.end - span.start) / 4)
                     : 0;
  size_t own = MIN(blend + WRAP_DELAY, span.end), after = (size_t)2 * WRAP_DELAY;
  pcm_tail *tail = &made->tail[loops];
  *tail = (pcm_tail){.first = span.end - own, .end = span.end + (loops ? WRAP_DELAY : 0)};
  for (int c = 0; c < clip->channels; c++, room += TAIL_ROOM) {
    float samples[TAIL_ROOM] = {0}, *end = samples + 1 + own;
    memcpy(samples, clip->plane[c] + tail->first - 1, (1 + own) * sizeof *samples);
    if (loops) {
      clip_read_around(clip, c, span, 0, after, end);
      fade_towards(end - blend, clip->plane[c] + span.start, blend);
    } else {
      fade_out(end - blend, blend);
    }
    for (size_t i = 0; i < 1 + own + after; i++)
      room[LEAD - 1 + i] = (int16_t)lrint(clamp(samples[i] * 32768.0, INT16_MIN, INT16_MAX));
    tail->plane[c] = tail->plane[1] = room + LEAD;
  }
}

void pcm_hold(pcm *clip) {
  clip->holders++;
}

void pcm_release(pcm *clip) {
  if (clip && --clip->holders == 0)
    free(clip);
}

pcm *pcm_create(earshot_clip *clip, earshot_error *error) {
  size_t channels = (size_t)clip->channels, plane_room = LEAD + clip->frames + PCM_PADDING;
  pcm *made =
      calloc(1, sizeof *made + channels * (plane_room + (size_t)2 * TAIL_ROOM) * sizeof(int16_t));
  if (!made) {
    (void)fail_memory(error);
    return NULL;
  }
  made->holders = 1;
  made->frames = clip->frames;
  made->bytes = clip->frames * channels * sizeof(int16_t);
  made->loop = clip_loop_or_whole(clip);
  int16_t *room = made->samples;
  for (int c = 0; c < clip->channels; c++, room += plane_room) {
    round_channel(clip, c, room + LEAD);
    made->plane[c] = made->plane[1] = room + LEAD;
  }
  made->sealed = clip->loop.end > 0;
  made->starts_mid_sound = made->sealed && is_loud_at(clip, 0);
  build_tail(made, clip, false, room);
  build_tail(made, clip, true, room + channels * TAIL_ROOM);
  return made;
}
