#include "synth/tail.h"

#include "dsp/reverb.h"

#include <stdlib.h>

bool add_tail(const struct tail *wanted, earshot_clip *clip, earshot_error *error) {
  if (wanted->decay == 0)
    return true;
  float *memory = calloc(reverb_size(clip->rate), sizeof *memory),
        gain = (float)db_to_gain(wanted->level_db);
  if (!memory)
    return fail_memory(error);
  reverb_network room;
  reverb_init(&room, memory, clip->rate);
  reverb_tune(&room, wanted->decay, wanted->damping);
  // A loop first goes round until what it started with has fallen 120 dB.
  ptrdiff_t lead =
      clip->loop.end
          ? (ptrdiff_t)(seconds_to_frames(2 * wanted->decay, clip->rate) / REVERB_BLOCK + 1) *
                REVERB_BLOCK
          : 0;
  for (ptrdiff_t first = -lead; first < (ptrdiff_t)clip->frames; first += REVERB_BLOCK) {
    float dry[2][REVERB_BLOCK], wet[2][REVERB_BLOCK];
    for (int c = 0; c < 2; c++)
      clip_read_around(clip, MIN(c, clip->channels - 1), (earshot_loop){0, clip->frames}, first,
                       REVERB_BLOCK, dry[c]);
    for (size_t i = 0; i < REVERB_BLOCK; i++)
      dry[0][i] = (dry[0][i] + dry[1][i]) / 2;
    reverb_run(&room, dry[0], 1, wet);
    for (int c = 0; first >= 0 && c < clip->channels; c++)
      for (size_t i = 0; i < MIN(clip->frames - (size_t)first, (size_t)REVERB_BLOCK); i++)
        clip->plane[c][(size_t)first + i] += wet[c][i] * gain;
  }
  free(memory);
  return true;
}
