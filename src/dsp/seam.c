#include "dsp/seam.h"

#include "dsp/dither.h"

#include <string.h>

enum { OWN_KINKS = 6, SHORTEST_REACH = OWN_KINKS + 2 };

typedef struct kinks {
  size_t reach, count;
  float previous[2], at_wrap, around;
} kinks;

static void trace_kinks(kinks *found, const earshot_clip *clip, int channel, size_t first,
                        int bits) {
  float samples[CHUNK];
  int32_t whole[CHUNK];
  for (size_t done = 0; done < found->reach; done += CHUNK) {
    size_t count = MIN(found->reach - done, (size_t)CHUNK);
    const float *source = clip->plane[channel] + first + done;
    memcpy(samples, source, count * sizeof *samples);
    if (bits)
      dither_samples(source, count, channel, first + done, bits, whole);
    for (size_t i = 0; i < count; i++, found->count++) {
      float sample = bits ? (float)whole[i] / (float)(1 << (bits - 1)) : samples[i];
      float kink =
          found->count < 2 ? 0 : fabsf(sample - 2 * found->previous[1] + found->previous[0]);
      ptrdiff_t after_wrap = (ptrdiff_t)found->count - (ptrdiff_t)found->reach;
      if (after_wrap == 0 || after_wrap == 1)
        found->at_wrap = MAX(found->at_wrap, kink);
      else if (after_wrap < -OWN_KINKS || after_wrap > 1 + OWN_KINKS)
        found->around = MAX(found->around, kink);
      found->previous[0] = found->previous[1];
      found->previous[1] = sample;
    }
  }
}

double seam_measure(const earshot_clip *clip, earshot_loop loop, int bits) {
  // Below eight steps of 16 bits, a kink is lost in the dither.
  kinks found = {.reach = MIN((size_t)clip->rate / 20, (loop.end - loop.start) / 2),
                 .around = 8.0F / 32768};
  if (found.reach <= SHORTEST_REACH)
    return 0;
  for (int c = 0; c < clip->channels; c++) {
    found.count = 0;
    trace_kinks(&found, clip, c, loop.end - found.reach, bits);
    trace_kinks(&found, clip, c, loop.start, bits);
  }
  return found.at_wrap / found.around;
}
