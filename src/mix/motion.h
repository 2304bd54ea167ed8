// How a voice's position and gains move. The mixer and the ledger both follow these rules, in
// whole numbers for position, so the ledger knows the frame on which a voice will end.
#ifndef EARSHOT_MIX_MOTION_H
#define EARSHOT_MIX_MOTION_H

#include "dsp/kernels.h"
#include "mix/pcm.h"

typedef struct ramp {
  float value, target;
  uint32_t frames; // left to go
} ramp;

static inline void ramp_to(ramp *line, float target, uint32_t frames) {
  *line = (ramp){frames ? line->value : target, target, frames};
}

static inline void ramp_advance(ramp *line, uint64_t frames) {
  if (frames >= line->frames) {
    ramp_to(line, line->target, 0);
    return;
  }
  line->value += (line->target - line->value) * ((float)frames / (float)line->frames);
  line->frames -= (uint32_t)frames;
}

typedef struct playhead {
  uint64_t position, step, target_step;
  int64_t bend;
  uint32_t bend_frames;
} playhead;

static inline uint64_t pitch_to_step(double pitch) {
  return (uint64_t)(clamp(pitch, 1.0 / MAX_PITCH, MAX_PITCH) * (double)ONE_FRAME);
}

static inline void playhead_bend(playhead *head, uint64_t step, uint32_t frames) {
  head->target_step = step;
  head->bend = ((int64_t)step - (int64_t)head->step) / frames;
  head->bend_frames = frames;
}

static inline __int128 playhead_after(const playhead *head, uint64_t frames) {
  if (!head->bend_frames)
    return head->position + (__int128)head->step * frames;
  uint64_t bent = MIN(frames, (uint64_t)head->bend_frames);
  return head->position + (__int128)head->step * bent +
         (__int128)head->bend * (bent * (bent - 1) / 2) +
         (__int128)head->target_step * (frames - bent);
}

static inline void playhead_advance(playhead *head, uint64_t frames, const pcm *clip, bool loops) {
  __int128 position = playhead_after(head, frames), end = (__int128)clip->tail[loops].end << 32;
  if (position >= end) {
    __int128 length = (__int128)(clip->loop.end - clip->loop.start) << 32;
    position = loops ? end - length + (position - end) % length : end;
  }
  head->position = (uint64_t)position;
  if (!head->bend_frames)
    return;
  head->step = frames < head->bend_frames ? head->step + (uint64_t)(head->bend * (int64_t)frames)
                                          : head->target_step;
  head->bend_frames -= (uint32_t)MIN(frames, (uint64_t)head->bend_frames);
  head->bend = head->bend_frames ? head->bend : 0;
}

// How many more frames a voice that does not loop will sound for.
static inline uint64_t playhead_frames_left(const playhead *head, const pcm *clip) {
  __int128 end = (__int128)clip->frames << 32, bent = playhead_after(head, head->bend_frames);
  if (bent < end)
    return head->bend_frames + ((uint64_t)(end - bent) + head->target_step - 1) / head->target_step;
  uint64_t low = 0, high = head->bend_frames;
  while (low < high) {
    uint64_t middle = (low + high) / 2;
    if (playhead_after(head, middle) < end)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

#endif
