#include "device/transport.h"

#include <time.h>

#define BLEND_SECONDS 0.02F

// Sound servers call in bursts, and hold about this much beyond SDL's two buffers.
#define SERVER_NANOSECONDS 40000000

enum { PIECE = 256 };

void transport_init(transport *self, deck *first, int rate) {
  self->playing = first;
  self->gain = 1;
  self->rate = rate;
}

void transport_pause(transport *self, bool paused, double fade_seconds) {
  self->fade_step = (float)(1 / (fade_seconds * self->rate));
  self->paused = paused;
}

static void blend_into_next(transport *self, deck *next, float *out, size_t frames,
                            uint64_t position) {
  float incoming[2 * PIECE];
  while (self->in_step && next->position < MIN(position, next->end))
    deck_render(next, incoming, MIN(position - next->position, (uint64_t)PIECE));
  deck_render(next, incoming, frames);
  for (size_t i = 0; i < 2 * frames; i++) {
    if (i % 2 == 0)
      self->blend = fminf(self->blend + 1 / (BLEND_SECONDS * (float)self->rate), 1);
    out[i] += (incoming[i] - out[i]) * self->blend;
  }
}

static void hand_over(transport *self, deck *next) {
  self->playing = next;
  self->blend = 0;
  self->frames_past_end = 0;
  self->next = NULL;
}

static void render_piece(transport *self, float *out, size_t frames) {
  deck *playing = self->playing, *next = self->next;
  bool paused = self->paused;
  self->silent = paused && self->gain == 0;
  if (self->silent) {
    memset(out, 0, 2 * frames * sizeof *out);
    if (next)
      hand_over(self, next);
    return;
  }
  uint64_t position = playing->position;
  if (position >= playing->end)
    self->frames_past_end += frames;
  // With nothing to fade from, a blend would only blunt the new deck's attack.
  if (next && position >= playing->end && self->blend == 0 && next->position == 0)
    self->blend = 1;
  deck_render(playing, out, frames);
  if (next)
    blend_into_next(self, next, out, frames, position);
  if (next && self->blend == 1)
    hand_over(self, next);
  if (!paused && self->gain == 1)
    return;
  float step = paused ? -self->fade_step : self->fade_step;
  for (size_t i = 0; i < 2 * frames; i++) {
    if (i % 2 == 0)
      self->gain = (float)clamp(self->gain + step, 0, 1);
    out[i] *= self->gain;
  }
}

static uint64_t nanoseconds_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

void transport_render(void *user, float *out, size_t frames) {
  transport *self = user;
  uint64_t start = nanoseconds_now();
  for (size_t done = 0; done < frames; done += PIECE)
    render_piece(self, out + 2 * done, MIN(frames - done, (size_t)PIECE));
  uint64_t taken = nanoseconds_now() - start;
  if (taken > self->slowest_nanoseconds)
    self->slowest_nanoseconds = taken;
  uint64_t period = frames * 1000000000 / (uint64_t)self->rate;
  if (taken > period ||
      (self->last_call && start - self->last_call > 2 * period + SERVER_NANOSECONDS))
    self->underruns++;
  self->last_call = start + taken;
}
