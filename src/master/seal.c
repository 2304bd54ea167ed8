#include "dsp/fade.h"
#include "dsp/seam.h"
#include "master/stages.h"

#include <string.h>

// Ends that are nearer than this to opposite cancel, whatever the curve.
#define LOWEST_CORRELATION (-0.8)

static double correlation(const earshot_clip *clip, size_t first, size_t second, size_t count) {
  double product = 0, energy = 0;
  for (int c = 0; c < clip->channels; c++) {
    const float *a = clip->plane[c] + first, *b = clip->plane[c] + second;
    for (size_t i = 0; i < count; i++)
      product += (double)a[i] * b[i];
    energy += kernels()->energy(a, count) + kernels()->energy(b, count);
  }
  return energy > 0 ? 2 * product / energy : 1;
}

static void fold_tail_into_head(earshot_clip *clip, size_t overlap) {
  double alike = correlation(clip, 0, clip->frames - overlap, overlap);
  // Opposite ends come into phase with a slightly shorter overlap.
  size_t shortest = overlap - overlap / 6, step = (size_t)clip->rate / 48000 + 1;
  if (alike < LOWEST_CORRELATION) {
    for (size_t shorter = overlap; shorter >= shortest + step && alike < 0.9;) {
      shorter -= step;
      double other = correlation(clip, 0, clip->frames - shorter, shorter);
      if (other > alike) {
        alike = other;
        overlap = shorter;
      }
    }
  }
  size_t frames = clip->frames - overlap;
  for (int c = 0; c < clip->channels; c++)
    crossfade(clip->plane[c], clip->plane[c] + frames, clip->plane[c], overlap,
              fmax(alike, LOWEST_CORRELATION));
  clip_set_frames(clip, frames);
}

// Makes both sides of the wrap one continuous piece of the clip: the loop's end turns into what
// leads to its start or, failing that, its start grows out of what follows its end.
static bool blend_with_surroundings(earshot_clip *clip, size_t longest, bool keep_power) {
  earshot_loop loop = clip->loop;
  size_t lead = MIN(loop.start, longest), trail = MIN(clip->frames - loop.end, longest),
         count = MAX(lead, trail);
  if (count < MIN(longest, (size_t)2 * CELL) || !count)
    return false;
  size_t early = lead >= trail ? loop.start - count : loop.start,
         late = early + (loop.end - loop.start);
  double alike = keep_power ? fmax(correlation(clip, early, late, count), LOWEST_CORRELATION) : 1;
  for (int c = 0; c < clip->channels; c++) {
    float *plane = clip->plane[c];
    crossfade(plane + (lead >= trail ? late : early), plane + late, plane + early, count, alike);
    // Whatever borders the changed stretch is eased in too, for a clip that plays straight through.
    size_t border = MIN(MIN(lead, trail), (size_t)256);
    if (lead >= trail)
      crossfade(plane + loop.end, plane + loop.start, plane + loop.end, border, 1);
    else
      crossfade(plane + loop.start - border, plane + loop.start - border, plane + loop.end - border,
                border, 1);
  }
  return true;
}

static void fade_around(earshot_clip *clip, size_t frame, size_t count) {
  size_t before = MIN(count, frame), after = MIN(count, clip->frames - frame);
  for (int c = 0; c < clip->channels; c++) {
    fade_out(clip->plane[c] + frame - before, before);
    fade_in(clip->plane[c] + frame, after);
  }
}

static size_t edge_frames(const earshot_clip *clip, const earshot_seal_rules *rules) {
  earshot_loop loop = clip_loop_or_whole(clip);
  return MIN(seconds_to_frames(rules->edge_fade_ms / 1000, clip->rate),
             (loop.end - loop.start) / 2);
}

void seal_fade_at_wrap(earshot_clip *clip, const earshot_seal_rules *rules) {
  earshot_loop loop = clip_loop_or_whole(clip);
  fade_around(clip, loop.start, edge_frames(clip, rules));
  fade_around(clip, loop.end, edge_frames(clip, rules));
}

void seal_join(earshot_clip *clip, earshot_seal seal, const earshot_seal_rules *rules) {
  if (seal != EARSHOT_SEAL_AUTHORED)
    clip->loop = (earshot_loop){0};
  if (seal == EARSHOT_SEAL_NONE)
    return;
  earshot_loop loop = clip_loop_or_whole(clip);
  size_t overlap = MIN(seconds_to_frames(rules->crossfade_seconds, clip->rate),
                       (size_t)((double)(loop.end - loop.start) * rules->crossfade_share));
  if (seal == EARSHOT_SEAL_ENDING)
    seal_fade_at_wrap(clip, rules);
  if (seal == EARSHOT_SEAL_CROSSFADE)
    fold_tail_into_head(clip, overlap);
  clip->loop = clip_loop_or_whole(clip);
  if (seal == EARSHOT_SEAL_AUTHORED && seam_measure(clip, loop, 0) > rules->clean_seam &&
      !blend_with_surroundings(clip, overlap, true)) {
    size_t count = MIN(edge_frames(clip, rules), overlap);
    for (int c = 0; c < clip->channels; c++)
      fade_towards(clip->plane[c] + loop.end - count, clip->plane[c] + loop.start, count);
  }
}

static bool clicks(const earshot_clip *clip, const earshot_seal_rules *rules) {
  return seam_measure(clip, clip->loop, 16) > rules->click_seam ||
         seam_measure(clip, clip->loop, 0) > rules->click_seam;
}

bool seal_mend(earshot_clip *clip, const earshot_seal_rules *rules, bool *faded) {
  if (!clip->loop.end || !clicks(clip, rules))
    return false;
  if (!blend_with_surroundings(clip, edge_frames(clip, rules), false) || clicks(clip, rules)) {
    seal_fade_at_wrap(clip, rules);
    *faded = true;
  }
  return true;
}

// Holds `level` from `from` to `to`, and leads into and out of it.
static void carve(float *gains, ptrdiff_t last, ptrdiff_t from, ptrdiff_t to, float level,
                  int attack_cells, float release) {
  for (ptrdiff_t i = MAX(from - attack_cells, 0); i <= MIN(to, last); i++)
    gains[i] = fminf(gains[i], level + (1 - level) * (float)MAX(from - i, 0) / (float)attack_cells);
  for (ptrdiff_t i = to + 1; i <= last && level < 0.9999F; i++) {
    level += (1 - level) * release;
    gains[i] = fminf(gains[i], level);
  }
}

void pin_gains_at_wrap(const earshot_clip *clip, float *gains, double attack_ms,
                       double release_ms) {
  if (!clip->loop.end)
    return;
  ptrdiff_t last = (ptrdiff_t)cells_for(clip->frames),
            sides[2] = {(ptrdiff_t)(clip->loop.start / CELL), (ptrdiff_t)(clip->loop.end / CELL)};
  float level = 1;
  for (int side = 0; side < 2; side++)
    for (ptrdiff_t i = MAX(sides[side] - 1, 0); i <= MIN(sides[side] + 2, last); i++)
      level = MIN(level, gains[i]);
  int attack_cells = (int)cells_for(seconds_to_frames(attack_ms / 1000, clip->rate));
  for (int side = 0; side < 2 && level < 1; side++)
    carve(gains, last, sides[side] - 1, sides[side] + 2, level, attack_cells,
          glide_step(release_ms, clip->rate, CELL));
}
