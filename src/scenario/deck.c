#include "scenario/deck.h"

#include <stdlib.h>
#include <unistd.h>

static void raise_peak(_Atomic float *peak, const mixer *state, size_t first_plane) {
  sample_stats stats = {0};
  for (size_t c = 0; c < 2; c++)
    state->table->survey(state->output.ready[first_plane + c], BLOCK_CELLS, &stats);
  if (stats.peak > *peak)
    *peak = stats.peak;
}

static void read_meters(void *user, const mixer *state) {
  deck_meters *meters = user;
  raise_peak(&meters->peak, state, 0);
  for (size_t bus = 0; state->tap.stems && bus < state->rules->buses.count; bus++)
    raise_peak(&meters->bus_peaks[bus], state, 2 + 2 * bus);
  if (state->output.gains[0] < meters->lowest_gain)
    meters->lowest_gain = state->output.gains[0];
  meters->voices = state->active_count;
}

static void schedule(deck *self, uint64_t frame) {
  playback_schedule(&self->run, frame);
  self->end = self->run.end;
  self->scheduled = frame;
}

deck *deck_open(scenario *story, const playback_options *options, earshot_error *error) {
  deck *self = calloc(1, sizeof *self);
  if (!self) {
    scenario_free(story);
    (void)fail_memory(error);
    return NULL;
  }
  self->story = *story;
  self->meters.lowest_gain = 1;
  playback_options metered = *options;
  metered.tap = (mix_tap){read_meters, &self->meters, options->tap.stems, NULL};
  if (playback_open(&self->run, &self->story, &metered, error)) {
    self->end = self->run.end;
    return self;
  }
  deck_close(self);
  return NULL;
}

void deck_wind(deck *self, uint64_t frame) {
  enum { PIECE = 2048 };
  float unheard[2 * PIECE];
  while (self->position < frame && self->position < self->end) {
    schedule(self, self->position + PIECE);
    deck_render(self, unheard, MIN(frame - self->position, (uint64_t)PIECE));
  }
}

static void *keep_ahead(void *argument) {
  deck *self = argument;
  for (; !self->closing; sem_wait(&self->wake))
    schedule(self, self->position + self->lead);
  return NULL;
}

bool deck_start(deck *self, uint64_t lead, earshot_error *error) {
  self->lead = lead;
  schedule(self, self->position + lead);
  if (!playback_has_length(&self->run, error))
    return false;
  sem_init(&self->wake, 0, 0);
  self->running = pthread_create(&self->scheduler, NULL, keep_ahead, self) == 0;
  return self->running || fail(error, EARSHOT_ERROR_SYSTEM, "cannot start a thread");
}

void deck_render(deck *self, float *out, size_t frames) {
  uint64_t position = self->position;
  // Only a device that runs faster than time, or a stalled machine, gets here. Waiting shows up
  // as an underrun; going on would play something other than the scenario.
  while (self->scheduled < position + frames)
    usleep(100);
  uint64_t end = self->end;
  size_t count = MIN(end - MIN(position, end), frames);
  earshot_render(self->run.engine, out, count);
  memset(out + 2 * count, 0, 2 * (frames - count) * sizeof *out);
  self->position = position + count;
  if (self->running)
    sem_post(&self->wake);
}

void deck_close(deck *self) {
  if (!self)
    return;
  if (self->running) {
    self->closing = true;
    sem_post(&self->wake);
    pthread_join(self->scheduler, NULL);
    sem_destroy(&self->wake);
  }
  playback_close(&self->run);
  scenario_free(&self->story);
  free(self);
}
