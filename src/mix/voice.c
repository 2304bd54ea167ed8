#include "mix/voice.h"

// sin(x pi / 2) from 0 to 1, to within 0.0002 and exact at both ends.
static float quarter_sine(float x) {
  return x + x * (1 - x * x) * (0.5706F - 0.0723F * x * x);
}

void voice_gains(const voice *self, float gains[2]) {
  float level =
      self->volume.value * (self->equal_power ? quarter_sine(self->fade.value) : self->fade.value);
  gains[0] = level * self->side[0].value;
  gains[1] = level * self->side[1].value;
}

static size_t until(size_t count, uint32_t frames) {
  return frames && frames < count ? frames : count;
}

// Points the run at the samples under the playhead, and shortens it to stay within them.
static void aim(const voice *self, pcm_run *run) {
  const playhead *head = &self->head;
  const pcm_tail *tail = &self->clip->tail[self->loops];
  size_t frame = head->position >> 32;
  bool in_tail = frame >= tail->first;
  for (int c = 0; c < 2; c++)
    run->source[c] =
        in_tail ? tail->plane[c] + (frame - tail->first) : self->clip->plane[c] + frame;
  uint64_t room = ((uint64_t)(in_tail ? tail->end : tail->first) << 32) - head->position,
           fastest = MAX(head->step, head->target_step);
  if (run->count * fastest > room)
    run->count = (room + fastest - 1) / fastest;
  run->fraction = head->position % ONE_FRAME;
  run->step = head->step;
  run->bend = head->bend;
}

static void move_gains(voice *self, pcm_run *run) {
  ramp *lines[] = {&self->volume, &self->fade, &self->side[0], &self->side[1]};
  for (size_t i = 0; i < COUNT(lines); i++)
    run->count = until(run->count, lines[i]->frames);
  for (size_t i = 0; i < COUNT(lines); i++)
    ramp_advance(lines[i], run->count);
  float after[2];
  voice_gains(self, after);
  for (int c = 0; c < 2; c++)
    run->slope[c] = (after[c] - run->gain[c]) / (float)run->count;
}

void voice_render(voice *self, const kernel_table *table, float *left, float *right, size_t count) {
  for (size_t done = 0; done < count && self->clip;) {
    pcm_run run = {.count = until(count - done, self->head.bend_frames)};
    aim(self, &run);
    voice_gains(self, run.gain);
    if (self->volume.frames | self->fade.frames | self->side[0].frames)
      move_gains(self, &run);
    if (run.gain[0] != 0 || run.gain[1] != 0 || run.slope[0] != 0 || run.slope[1] != 0)
      table->mix(&run, left + done, right + done);
    playhead_advance(&self->head, run.count, self->clip, self->loops);
    done += run.count;
    if ((self->stopping && !self->fade.frames) ||
        (!self->loops && self->head.position >> 32 >= self->clip->frames))
      self->clip = NULL;
  }
}
