// A block at a time: carry out the commands that fall in it, each on its frame, and mix the voices.
#include "dsp/denormals.h"
#include "mix/mixer.h"

static void render_up_to(mixer *state, mix_slot *slot, uint32_t offset) {
  if (!slot->voice.clip || offset <= slot->rendered)
    return;
  mix_bus *bus = &state->buses[slot->voice.bus];
  bus->used = true;
  if (slot->fresh && state->tap.start)
    state->tap.start(state->tap.user, &slot->voice, state->frame + slot->rendered);
  if (slot->voice.in_room)
    voice_render_in_room(&slot->voice, state->table, bus, slot->rendered, offset - slot->rendered);
  else
    voice_render(&slot->voice, state->table, bus->samples[0] + slot->rendered,
                 bus->samples[1] + slot->rendered, offset - slot->rendered);
  slot->rendered = offset;
  slot->fresh = false;
}

static void command_voice(mixer *state, const mix_command *command, uint32_t offset) {
  mix_slot *slot = &state->slots[command->slot];
  voice *target = &slot->voice;
  render_up_to(state, slot, offset);
  if (command->kind == COMMAND_START) {
    if (!slot->listed)
      state->active[state->active_count++] = command->slot;
    *slot = (mix_slot){.voice = command->start, .rendered = offset, .listed = true, .fresh = true};
  } else if (command->kind == COMMAND_STOP) {
    target->stopping = true;
    ramp_to(&target->fade, 0, command->frames);
    if (!command->frames && slot->fresh)
      target->clip = NULL;
    else if (!command->frames)
      ramp_to(&target->fade, 0, CELL);
  } else if (command->kind == COMMAND_VOLUME) {
    ramp_to(&target->volume, command->gains[0], command->frames);
  } else if (command->kind == COMMAND_SIDES) {
    for (int c = 0; c < 2; c++)
      ramp_to(&target->side[c], command->gains[c], slot->fresh ? 0 : command->frames);
  } else if (command->kind == COMMAND_ACOUSTICS) {
    ramp_to(&target->muffle, command->gains[0], slot->fresh ? 0 : command->frames);
    ramp_to(&target->send, command->gains[1], slot->fresh ? 0 : command->frames);
    target->in_room = true;
  } else {
    playhead_bend(&target->head, command->step, command->frames);
  }
}

static void carry_out(mixer *state, const mix_command *command) {
  uint32_t offset = (uint32_t)(MAX(command->frame, state->frame) - state->frame);
  if (command->kind == COMMAND_FORGET) {
    for (uint32_t i = 0; i < state->active_count; i++) {
      mix_slot *slot = &state->slots[state->active[i]];
      if (slot->voice.clip != command->clip)
        continue;
      render_up_to(state, slot, offset);
      slot->voice.clip = NULL;
    }
    return;
  }
  if (command->frame < state->frame)
    atomic_fetch_add_explicit(&state->late_commands, 1, memory_order_relaxed);
  if (command->kind == COMMAND_LISTENING)
    state->listening = command->choice;
  else if (command->kind == COMMAND_SILENCE_BUSES)
    state->silenced = command->choice;
  else if (command->kind == COMMAND_REVERB || command->kind == COMMAND_DRAIN_REVERB)
    room_command(state, command);
  else if (command->kind >= COMMAND_CONTACT)
    contacts_command(state, command, offset);
  else
    command_voice(state, command, offset);
}

// A block's worth of one clip is too short for the CPU to notice and fetch ahead by itself.
static void prefetch(const voice *next) {
  if (!next->clip)
    return;
  const int16_t *samples = next->clip->plane[0] + (next->head.position >> 32);
  for (size_t i = 0; i <= BLOCK; i += 32)
    __builtin_prefetch(samples + i);
}

static void render_voices(mixer *state) {
  state->duck = 1;
  uint32_t kept = 0;
  for (uint32_t i = 0; i < state->active_count; i++) {
    mix_slot *slot = &state->slots[state->active[i]];
    if (i + 2 < state->active_count)
      prefetch(&state->slots[state->active[i + 2]].voice);
    render_up_to(state, slot, BLOCK);
    slot->rendered = 0;
    slot->listed = slot->voice.clip != NULL;
    if (!slot->listed)
      continue;
    state->active[kept++] = state->active[i];
    state->buses[slot->voice.bus].voices++;
    state->duck = MIN(state->duck, slot->voice.duck);
  }
  state->active_count = kept;
}

static void render_block(mixer *state) {
  atomic_store(&state->claimed, state->frame + BLOCK);
  for (size_t i = 0; i < state->rules->buses.count; i++)
    state->buses[i].voices = 0;
  for (const mix_command *command;
       (command = queue_peek(&state->queue)) && command->frame < state->frame + BLOCK;
       queue_pop(&state->queue))
    carry_out(state, command);
  render_voices(state);
  contacts_render(state);
  buses_sum(state);
  room_render(state);
  output_limit(state);
  state->frame += BLOCK;
  if (state->tap.block)
    state->tap.block(state->tap.user, state);
}

void mixer_render(mixer *state, float *out, size_t frames) {
  float_mode mode = flush_denormals();
  for (size_t count; frames; frames -= count, out += 2 * count, state->handed_out += count) {
    for (; state->handed_out >= BLOCK; state->handed_out -= BLOCK)
      render_block(state);
    count = MIN(frames, BLOCK - state->handed_out);
    const float *left = state->output.ready[0] + state->handed_out,
                *right = state->output.ready[1] + state->handed_out;
    for (size_t i = 0; i < count; i++) {
      out[2 * i] = left[i];
      out[2 * i + 1] = right[i];
    }
  }
  float_mode_set(mode);
}
