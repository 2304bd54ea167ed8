#include "analysis/fourier.h"

#include <fftw3.h>
#include <pthread.h>
#include <string.h>

// FFTW's planner is not thread-safe.
static pthread_mutex_t planner_lock = PTHREAD_MUTEX_INITIALIZER;

size_t fourier_quick_size(double wanted) {
  static const size_t factors[] = {16, 18, 20, 21, 24, 28, 30, 32};
  size_t scale = 2, best = factors[0];
  while ((double)(32 * scale) < wanted)
    scale *= 2;
  for (size_t i = 1; i < COUNT(factors); i++)
    if (fabs((double)(factors[i] * scale) - wanted) < fabs((double)(best * scale) - wanted))
      best = factors[i];
  return best * scale;
}

bool fourier_open(fourier *transform, size_t size, earshot_error *error) {
  *transform = (fourier){.size = size,
                         .bins = size / 2 + 1,
                         .window = fftwf_alloc_real(size),
                         .frame = fftwf_alloc_real(size),
                         .spectrum = fftwf_alloc_complex(size / 2 + 1)};
  if (transform->window && transform->frame && transform->spectrum) {
    pthread_mutex_lock(&planner_lock);
    transform->plan =
        fftwf_plan_dft_r2c_1d((int)size, transform->frame, transform->spectrum, FFTW_ESTIMATE);
    pthread_mutex_unlock(&planner_lock);
  }
  if (!transform->plan || !transform->window) {
    fourier_close(transform);
    return fail_memory(error);
  }
  // Scaled so that the bins of a frame add up to its mean square.
  double scale = sqrt(2 / 0.375) / (double)size;
  for (size_t i = 0; i <= size / 2; i++)
    transform->window[i] = transform->window[(size - i) % size] =
        (float)(scale * ease(2.0 * (double)i / (double)size));
  return true;
}

void fourier_add_power(fourier *transform, const float *samples, size_t count, ptrdiff_t first,
                       float *power) {
  ptrdiff_t size = (ptrdiff_t)transform->size, from = MAX(-first, 0),
            to = MIN(size, (ptrdiff_t)count - first);
  if (from > 0 || to < size)
    memset(transform->frame, 0, transform->size * sizeof(float));
  for (ptrdiff_t i = from; i < to; i++)
    transform->frame[i] = samples[first + i] * transform->window[i];
  fftwf_execute(transform->plan);
  fftwf_complex *bins = transform->spectrum;
  for (size_t i = 0; i < transform->bins; i++)
    power[i] += bins[i][0] * bins[i][0] + bins[i][1] * bins[i][1];
}

void fourier_close(fourier *transform) {
  pthread_mutex_lock(&planner_lock);
  if (transform->plan)
    fftwf_destroy_plan(transform->plan);
  pthread_mutex_unlock(&planner_lock);
  fftwf_free(transform->window);
  fftwf_free(transform->frame);
  fftwf_free(transform->spectrum);
  *transform = (fourier){0};
}
