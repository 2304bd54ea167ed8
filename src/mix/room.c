// The slower path of a voice that is muffled or sent to the reverb, and the reverb itself.
#include "mix/mixer.h"

// Ramps are followed in steps this long, which is too short to hear.
enum { STEP = CELL };

// 12 dB a block.
#define STEEPEST_DRAIN 2.0F

void voice_render_in_room(voice *self, const kernel_table *table, mix_bus *bus, size_t first,
                          size_t count) {
  alignas(64) float dry[2][BLOCK + CELL] = {0};
  voice_render(self, table, dry[0], dry[1], count);
  float early[2] = {self->poles[0], self->poles[1]}, late[2] = {self->poles[2], self->poles[3]};
  for (size_t done = 0; done < count; done += STEP) {
    size_t end = MIN(done + STEP, count);
    float keep = self->muffle.value, send = self->send.value / 2;
    for (size_t i = done; i < end; i++) {
      // Two one-pole low-passes in a row, on both channels.
      for (int c = 0; c < 2; c++) {
        early[c] = dry[c][i] * (1 - keep) + early[c] * keep;
        late[c] = early[c] * (1 - keep) + late[c] * keep;
        bus->samples[c][first + i] += late[c];
      }
      bus->send[first + i] += (late[0] + late[1]) * send;
    }
    ramp_advance(&self->muffle, end - done);
    ramp_advance(&self->send, end - done);
  }
  memcpy(self->poles, (float[]){early[0], early[1], late[0], late[1]}, sizeof self->poles);
  bus->sends = true;
  self->in_room =
      self->muffle.frames || self->send.frames || self->muffle.value > 0 || self->send.value > 0;
}

static void drain(room_stage *room, float share, uint32_t frames) {
  room->drain -= log2f(MAX(share, 1e-7F));
  room->drain_blocks = frames / BLOCK + 1;
}

// The share of what it holds that the reverb keeps in this block.
static float drain_block(room_stage *room) {
  if (!room->drain_blocks)
    return 1;
  float step = MIN(room->drain / (float)room->drain_blocks, STEEPEST_DRAIN);
  room->drain -= step;
  room->drain_blocks -= room->drain_blocks > 1 || room->drain == 0;
  return exp2f(-step);
}

void room_command(mixer *state, const mix_command *command) {
  room_stage *room = &state->room;
  if (command->kind == COMMAND_DRAIN_REVERB) {
    drain(room, command->gains[0], command->frames);
    return;
  }
  const earshot_reverb *wanted = &command->reverb;
  ramp_to(&room->decay, wanted->decay, room->is_on ? command->frames : 0);
  ramp_to(&room->damping, wanted->damping, room->is_on ? command->frames : 0);
  ramp_to(&room->level, wanted->level, room->is_on ? command->frames : 0);
  room->is_on = room->is_on || wanted->level > 0;
  room->is_tuned = false;
}

void room_render(mixer *state) {
  room_stage *room = &state->room;

  if (!room->is_on)
    return;
  float excess =
      room->is_tuned ? 1 : reverb_tune(&room->network, room->decay.value, room->damping.value);
  room->is_tuned = !room->decay.frames;
  float wet[2][BLOCK], from = room->level.value;
  reverb_run(&room->network, room->input, drain_block(room) / excess, wet);
  memset(room->input, 0, sizeof room->input);
  ramp *lines[] = {&room->decay, &room->damping, &room->level};
  for (size_t i = 0; i < COUNT(lines); i++)
    ramp_advance(lines[i], BLOCK);
  for (size_t c = 0; c < 2; c++)
    output_add(state, state->rules->buses.count, c, wet[c], from,
               (room->level.value - from) / BLOCK);

  if (room->level.value > 0 || room->level.frames)
    return;
  room->is_on = false;
  room->drain = 0;
  room->network.kept = 0;
  memset(room->memory, 0, room->memory_size * sizeof *room->memory);
}
