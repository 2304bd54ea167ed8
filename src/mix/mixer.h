// The audio thread's side of the engine. Rendering allocates nothing, locks nothing and makes no
// system call, and its samples do not depend on how many are asked for at a time.
#ifndef EARSHOT_MIX_MIXER_H
#define EARSHOT_MIX_MIXER_H

#include "dsp/limiter.h"
#include "dsp/reverb.h"
#include "mix/queue.h"
#include "mix/rules.h"

enum { BLOCK = REVERB_BLOCK, BLOCK_CELLS = BLOCK / CELL };

// Gains are applied to 16-bit values; this brings a bus to full scale.
#define PCM_SCALE 0x1p-15F

typedef struct mix_bus {
  alignas(64) float samples[2][BLOCK + CELL];
  float send[BLOCK], gain;
  int voices; // in this block
  bool used, sends;
} mix_bus;

typedef struct mix_slot {
  voice voice;
  uint32_t rendered;  // frames of this block
  bool listed, fresh; // fresh until its first frame is rendered
} mix_slot;

typedef struct ringing_body {
  size_t count;
  uint64_t tag;
  uint32_t offset, age, frames[CONTACT_MODES];
  uint32_t fade_blocks; // left of its fade to nothing, or 0
  float sides[2], hz[CONTACT_MODES];
  bool listed;
  resonator modes[CONTACT_MODES];
} ringing_body;

typedef struct contact_pool {
  alignas(64) float sum[2][2 * BLOCK];
  ringing_body *bodies;
  uint32_t *active, active_count;
  int bus, blocks_left; // until `sum` is empty
  ramp volume;
} contact_pool;

typedef struct room_stage {
  reverb_network network;
  float input[BLOCK], *memory;
  size_t memory_size;
  ramp decay, damping, level;
  float drain; // the halvings of level that what it holds has yet to take
  uint32_t drain_blocks;
  bool is_on, is_tuned;
} room_stage;

// Compression and limiting. Its planes are the mix and then, if stems are kept, each bus and last
// the reverb.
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
  // Sees a voice on its first frame, since it can be over within its first block.
  void (*start)(void *user, const voice *started, uint64_t frame);
} mix_tap;

struct mixer {
  command_queue queue;
  alignas(64) _Atomic uint64_t claimed; // commands for frames before this are too late
  _Atomic uint64_t late_commands;
  _Atomic uint64_t end; // if not 0, the mix is silent from here, and the limiter sees the cut
  const mix_rules *rules;
  const physical_rules *physical;
  const kernel_table *table;
  int rate;
  uint64_t frame;    // where the next block starts; its output is `output.delay` behind that
  size_t handed_out; // frames of the ready block
  mix_slot *slots;
  uint32_t *active, active_count;
  uint32_t listening, silenced; // the latter has a bit for each bus
  float glide_down, glide_up, output_gain, duck;
  output_stage output;
  contact_pool contacts;
  room_stage room;
  mix_tap tap;
  arena memory;
  mix_bus buses[MAX_BUSES];
};

mixer *mixer_create(const mix_rules *rules, const physical_rules *physical, int rate, size_t slots,
                    mix_tap tap, earshot_error *error);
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

// The parts of a block, for mix/*.c.
void voice_render_in_room(voice *self, const kernel_table *table, mix_bus *bus, size_t first,
                          size_t count);
void contacts_command(mixer *state, const mix_command *command, uint32_t offset);
void contacts_render(mixer *state);
void buses_sum(mixer *state);
void room_command(mixer *state, const mix_command *command);
void room_render(mixer *state);
void output_add(mixer *state, size_t stem, size_t channel, const float *samples, float gain,
                float slope);
void output_limit(mixer *state);

#endif
