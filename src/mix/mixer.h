// The audio thread's side of the engine. Rendering allocates nothing, locks nothing and makes no
// system call, and its samples do not depend on how many are asked for at a time.
#ifndef EARSHOT_MIX_MIXER_H
#define EARSHOT_MIX_MIXER_H

#include "dsp/limiter.h"
#include "mix/queue.h"
#include "mix/rules.h"

enum { BLOCK = 256, BLOCK_CELLS = BLOCK / CELL };

// Gains are applied to 16-bit values; this brings a bus to full scale.
#define PCM_SCALE 0x1p-15F

typedef struct mix_bus {
  alignas(64) float samples[2][BLOCK + CELL];
  float gain;
  int voices; // in this block
  bool used;
} mix_bus;

typedef struct mix_slot {
  voice voice;
  uint32_t rendered;  // frames of this block
  bool listed, fresh; // fresh until its first frame is rendered
} mix_slot;

// Compression and limiting. Its planes are the mix and then, if stems are kept, each bus.
typedef struct output_stage {
  limiter computer;
  const peak_filter *detector;
  size_t delay, plane_count;
  float **waiting, **ready; // the delay line, and the block that came out of it
  float gains[BLOCK_CELLS + 1];
} output_stage;

typedef struct mixer mixer;

// Sees the mixer after each block, on the audio thread.
typedef struct mix_tap {
  void (*block)(void *user, const mixer *state);
  void *user;
  bool stems;
} mix_tap;

struct mixer {
  command_queue queue;
  alignas(64) _Atomic uint64_t claimed; // commands for frames before this are too late
  _Atomic uint64_t late_commands;
  _Atomic uint64_t end; // if not 0, the mix is silent from here, and the limiter sees the cut
  const mix_rules *rules;
  const kernel_table *table;
  uint64_t frame;    // where the next block starts; its output is `output.delay` behind that
  size_t handed_out; // frames of the ready block
  mix_slot *slots;
  uint32_t *active, active_count;
  uint32_t listening, silenced; // the latter has a bit for each bus
  float glide_down, glide_up, output_gain, duck;
  output_stage output;
  mix_tap tap;
  arena memory;
  mix_bus buses[MAX_BUSES];
};

mixer *mixer_create(const mix_rules *rules, int rate, size_t slots, mix_tap tap,
                    earshot_error *error);
void mixer_destroy(mixer *state);

// Interleaved stereo.
void mixer_render(mixer *state, float *out, size_t frames);

// For a tap: how many of the ready frames lie between frame 0 and `end`, and how many come first.
static inline size_t mixer_ready_span(const mixer *state, uint64_t end, size_t *skipped) {
  uint64_t delay = state->output.delay, stop = state->frame - MIN(state->frame, delay),
           start = stop - MIN(stop, (uint64_t)BLOCK);
  *skipped = BLOCK - (stop - start);
  return MIN(stop, end) - MIN(start, end);
}

// The steps of a block, after its voices: buses into the output stage, then through it.
void buses_sum(mixer *state);
void output_limit(mixer *state);

#endif
