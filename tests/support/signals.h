// Test signals, and measurements that share no code with the product.
#ifndef EARSHOT_TESTS_SUPPORT_SIGNALS_H
#define EARSHOT_TESTS_SUPPORT_SIGNALS_H

#include "base/clip.h"
#include "base/random.h"

#include <earshot/earshot.h>

#define MUST(condition) ((condition) ? (void)0 : give_up(#condition, __FILE__, __LINE__))
_Noreturn void give_up(const char *what, const char *file, int line);

// Clips made here are freed when the process ends.
earshot_clip *silence(int rate, int channels, double seconds);
earshot_clip *keep(earshot_clip *clip);
earshot_clip *copy_of(const earshot_clip *clip);
earshot_clip *read_clip(const char *path);

// Each adds to every channel from `from` seconds up to `to`, or to the end when that is 0.
earshot_clip *add_tone(earshot_clip *clip, double hz, double db, double from, double to);
earshot_clip *add_noise(earshot_clip *clip, double peak_db, uint64_t seed, double from, double to);
earshot_clip *add_offset(earshot_clip *clip, double value);

// Noise that falls 6 dB an octave above `corner_hz`.
earshot_clip *dark_noise(int rate, double seconds, double corner_hz, double level_db,
                         uint64_t seed);

double reference_lufs(const earshot_clip *clip);
double reference_true_peak_db(const earshot_clip *clip, bool looped);
double reference_seam(const earshot_clip *clip);

// Of one channel between two times; a `to` of 0 is the end.
double tone_db(const earshot_clip *clip, int channel, double hz, double from, double to);
double rms_db(const earshot_clip *clip, int channel, double from, double to);
double largest_kink(const earshot_clip *clip, double from, double to);

bool same_samples(const earshot_clip *a, const earshot_clip *b);

#endif
