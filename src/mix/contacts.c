// Ringing bodies, on the audio thread. Each renders a whole block from the frame that it was
// struck on, and what runs past the block's end is carried into the next.
#include "mix/mixer.h"

static void ring_block(mixer *state, ringing_body *body) {
  alignas(64) float samples[BLOCK] = {0};
  state->table->ring(body->modes, body->count, samples, BLOCK_CELLS);
  for (int c = 0; c < 2; c++) {
    float fall = body->fade_blocks ? body->sides[c] / (float)body->fade_blocks : 0;
    state->table->add_scaled(samples, state->contacts.sum[c] + body->offset, BLOCK_CELLS,
                             body->sides[c], -fall / BLOCK);
    body->sides[c] -= fall;
  }
  bool faded = body->fade_blocks && --body->fade_blocks == 0;
  body->age += BLOCK;
  while (body->count && (faded || body->frames[body->count - 1] <= body->age))
    body->count--;
}

static void strike(mixer *state, const mix_command *command, uint32_t offset) {
  contact_pool *pool = &state->contacts;
  ringing_body *body = &pool->bodies[command->slot];
  body->fade_blocks = 1;
  if (body->count && body->age)
    ring_block(state, body);
  if (!body->listed)
    pool->active[pool->active_count++] = command->slot;
  impact_modes struck;
  impact_excite(state->physical, &command->contact.hit, state->rate, &struck);
  for (size_t m = 0; m < struck.count; m++) {
    resonator_strike(&body->modes[m], struck.modes[m], state->rate);
    body->frames[m] = struck.frames[m];
    body->hz[m] = (float)struck.modes[m].hz;
  }
  for (int c = 0; c < 2; c++)
    body->sides[c] = command->contact.hit.sides[c] / PCM_SCALE;
  body->count = struck.count;
  body->offset = offset;
  body->age = body->fade_blocks = 0;
  body->tag = command->contact.tag;
  body->listed = true;
}

void contacts_command(mixer *state, const mix_command *command, uint32_t offset) {
  contact_pool *pool = &state->contacts;
  if (command->kind == COMMAND_CONTACT) {
    strike(state, command, offset);
  } else if (command->kind == COMMAND_CONTACT_VOLUME) {
    ramp_to(&pool->volume, command->gains[0], pool->blocks_left ? command->frames : 0);
  } else {
    uint32_t blocks = command->frames / BLOCK + 1;
    for (uint32_t i = 0; i < pool->active_count; i++) {
      ringing_body *body = &pool->bodies[pool->active[i]];
      body->fade_blocks = body->fade_blocks ? MIN(body->fade_blocks, blocks) : blocks;
    }
  }
}

void contacts_render(mixer *state) {
  contact_pool *pool = &state->contacts;
  pool->blocks_left = pool->active_count ? 2 : pool->blocks_left - (pool->blocks_left > 0);
  if (!pool->blocks_left) {
    ramp_advance(&pool->volume, BLOCK);
    return;
  }
  uint32_t kept = 0;
  for (uint32_t i = 0; i < pool->active_count; i++) {
    ringing_body *body = &pool->bodies[pool->active[i]];
    if (body->count)
      ring_block(state, body);
    body->listed = body->count > 0;
    if (body->listed)
      pool->active[kept++] = pool->active[i];
  }
  pool->active_count = kept;
  mix_bus *bus = &state->buses[pool->bus];
  float from = pool->volume.value;
  ramp_advance(&pool->volume, BLOCK);
  float slope = (pool->volume.value - from) / BLOCK;
  for (int c = 0; c < 2; c++) {
    state->table->add_scaled(pool->sum[c], bus->samples[c], BLOCK_CELLS, from, slope);
    if (state->room.is_on)
      state->table->add_scaled(pool->sum[c], bus->send, BLOCK_CELLS, from / 2, slope / 2);
    memcpy(pool->sum[c], pool->sum[c] + BLOCK, BLOCK * sizeof(float));
    memset(pool->sum[c] + BLOCK, 0, BLOCK * sizeof(float));
  }
  bus->used = true;
  bus->sends |= state->room.is_on;
}
