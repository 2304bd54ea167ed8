#include "dsp/reverb.h"

#include "dsp/resonator.h"

#include <string.h>

// No line is shorter than a block, so a whole block can be read before any of it is written.
static size_t line_length(int line, int rate) {
  static const size_t primes_at_48k[REVERB_LINES] = {
      541, 613, 701, 787, 883, 997, 1117, 1259, 1423, 1597, 1789, 2011, 2267, 2543, 2857, 3209};
  return MAX(primes_at_48k[line] * (size_t)rate / 48000, (size_t)(REVERB_BLOCK + 7 * line));
}

size_t reverb_size(int rate) {
  size_t size = 0;
  for (int line = 0; line < REVERB_LINES; line++)
    size += line_length(line, rate);
  return size;
}

void reverb_init(reverb_network *room, float *memory, int rate) {
  *room = (reverb_network){.rate = rate};
  for (int line = 0; line < REVERB_LINES; memory += line_length(line++, rate)) {
    room->lines[line].samples = memory;
    room->lines[line].length = line_length(line, rate);
  }
}

float reverb_tune(reverb_network *room, double decay, double damping) {
  double kept = 0, spread = 2 - 2 * cos(2 * M_PI * MIN(8000.0 / room->rate, 0.5));
  for (struct reverb_line *line = room->lines; line < room->lines + REVERB_LINES; line++) {
    double seconds = (double)line->length / room->rate, gain = decay_over(seconds, decay),
           dulled = decay_over(4 * damping * seconds, decay);
    double share = 0.5 - sqrt(MAX(0.25 - (1 - dulled * dulled) / spread, 0));
    // The mixing below is four times too strong.
    line->now = (float)(gain * (1 - share) / 4);
    line->before = (float)(gain * share / 4);
    kept += gain * gain / REVERB_LINES;
  }
  room->input_gain = (float)sqrt((1 - kept) / MAX(kept, 0.01)) / 4;
  float excess = room->kept > 0 ? sqrtf((float)kept / room->kept) : 1;
  room->kept = (float)MAX(kept, 0.01);
  // A probed room wavers all the time, which must not wear its tail down.
  return excess > 1.02F ? excess : 1;
}

static void read_line(struct reverb_line *line, float *out) {
  float raw[1 + REVERB_BLOCK];
  size_t first = MIN(line->length - line->at, (size_t)REVERB_BLOCK);
  raw[0] = line->last;
  memcpy(raw + 1, line->samples + line->at, first * sizeof *raw);
  memcpy(raw + 1 + first, line->samples, (REVERB_BLOCK - first) * sizeof *raw);
  line->last = raw[REVERB_BLOCK];
  const float now = line->now, before = line->before;
  for (size_t i = 0; i < REVERB_BLOCK; i++)
    out[i] = raw[i + 1] * now + raw[i] * before;
}

static void write_line(struct reverb_line *line, const float *in) {
  size_t first = MIN(line->length - line->at, (size_t)REVERB_BLOCK);
  memcpy(line->samples + line->at, in, first * sizeof *in);
  memcpy(line->samples, in + first, (REVERB_BLOCK - first) * sizeof *in);
  line->at = first < REVERB_BLOCK ? REVERB_BLOCK - first : line->at + first;
}

static void butterfly(float *restrict a, float *restrict b) {
  for (size_t i = 0; i < REVERB_BLOCK; i++) {
    float sum = a[i] + b[i];
    b[i] = a[i] - b[i];
    a[i] = sum;
  }
}

static void run_block(reverb_network *room, const float *in, float out[2][REVERB_BLOCK]) {
  float taps[REVERB_LINES][REVERB_BLOCK];
  for (int line = 0; line < REVERB_LINES; line++)
    read_line(&room->lines[line], taps[line]);
  // A Hadamard matrix sends every line to every other, and loses nothing.
  for (int stride = 1; stride < REVERB_LINES; stride *= 2)
    for (int line = 0; line < REVERB_LINES; line++)
      if (!(line & stride))
        butterfly(taps[line], taps[line + stride]);
  for (size_t i = 0; i < REVERB_BLOCK; i++) {
    out[0][i] = 4 * taps[5][i];
    out[1][i] = 4 * taps[10][i];
  }
  for (int line = 0; line < REVERB_LINES; line++) {
    float gain = 0x7888 >> line & 1 ? -room->input_gain : room->input_gain;
    for (size_t i = 0; i < REVERB_BLOCK; i++)
      taps[line][i] += in[i] * gain;
    write_line(&room->lines[line], taps[line]);
  }
}

// The lines are scaled in one step at the end. The output leads up to that, and the input makes up
// for it, so that neither has a step.
void reverb_run(reverb_network *room, const float *in, float keep, float out[2][REVERB_BLOCK]) {
  if (keep == 1) {
    run_block(room, in, out);
    return;
  }
  float gains[REVERB_BLOCK], raised[REVERB_BLOCK];
  for (size_t i = 0; i < REVERB_BLOCK; i++) {
    gains[i] = 1 + (keep - 1) * (float)i / REVERB_BLOCK;
    raised[i] = in[i] / gains[i];
  }
  run_block(room, raised, out);
  for (int c = 0; c < 2; c++)
    for (size_t i = 0; i < REVERB_BLOCK; i++)
      out[c][i] *= gains[i];
  for (struct reverb_line *line = room->lines; line < room->lines + REVERB_LINES; line++) {
    line->last *= keep;
    for (size_t i = 0; i < line->length; i++)
      line->samples[i] *= keep;
  }
}
