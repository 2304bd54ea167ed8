#include "review/spectra.h"

#include <stdlib.h>

#define WINDOW_SECONDS (1024.0 / 48000)

bool spectrometer_open(spectrometer *meter, const hearing *model, int rate, earshot_error *error) {
  *meter = (spectrometer){.model = model, .rate = rate};
  if (!fourier_open(&meter->transform, fourier_quick_size(WINDOW_SECONDS * rate), error))
    return false;
  // Windows that overlap by three quarters give a click the same weight wherever it falls.
  meter->hop = MAX(((int64_t)meter->transform.size / 4 + BLOCK / 2) / BLOCK, 1) * BLOCK;
  meter->samples = malloc(meter->transform.size * sizeof(float));
  meter->power = malloc(meter->transform.bins * sizeof(float));
  return (meter->samples && meter->power) || fail_memory(error);
}

void spectrometer_close(spectrometer *meter) {
  fourier_close(&meter->transform);
  free(meter->samples);
  free(meter->power);
}

// The clip's own samples around the playhead, so pitch only moves the bins.
static void read_window(spectrometer *meter, const voice *playing, int64_t ahead, bool is_starting,
                        int channel) {
  const pcm *clip = playing->clip;
  playhead head = playing->head;
  if (ahead > 0 && playing->loops)
    playhead_advance(&head, (uint64_t)ahead, clip, true);
  ptrdiff_t size = (ptrdiff_t)meter->transform.size, here = (ptrdiff_t)(head.position >> 32),
            shift =
                ahead > 0 && playing->loops ? 0 : ahead * (int64_t)head.step / (int64_t)ONE_FRAME,
            at = here + shift - size / 2, done = MAX((is_starting ? here : 0) - at, 0);
  ptrdiff_t end = (ptrdiff_t)(playing->loops ? clip->loop.end : clip->frames), run;
  memset(meter->samples, 0, meter->transform.size * sizeof(float));
  for (at += done; done < size && (run = MIN(size - done, end - at)) > 0;
       done += run, at = playing->loops ? (ptrdiff_t)clip->loop.start : end)
    for (ptrdiff_t i = 0; i < run; i++)
      meter->samples[done + i] = clip->plane[channel][at + i];
}

static void measure_channel(spectrometer *meter, const voice *playing, int64_t ahead, int channel,
                            float bands[BANDS]) {
  fourier *transform = &meter->transform;
  memset(meter->power, 0, transform->bins * sizeof(float));
  // At a high pitch or a low rate, a hop passes more of the clip than one window can stand for.
  int64_t passed_frames = meter->hop * (int64_t)playing->head.step / (int64_t)ONE_FRAME,
          size = (int64_t)transform->size, windows = MAX((4 * passed_frames + size / 2) / size, 1);
  for (int64_t i = 0; i < windows; i++) {
    read_window(meter, playing, ahead + meter->hop * (2 * i + 1 - windows) / (2 * windows),
                ahead < 0, channel);
    fourier_add_power(transform, meter->samples, transform->size, 0, meter->power);
  }
  float bins_per_hz = (float)((double)transform->size / meter->rate * (double)ONE_FRAME /
                              (double)playing->head.step),
        pole = playing->muffle.value;
  size_t bin = 1;
  for (int band = 0; band < BANDS; band++) {
    float sum = 0;
    for (size_t end =
             MIN((size_t)(meter->model->upper_hz[band] * bins_per_hz) + 1, transform->bins);
         bin < end; bin++)
      sum += meter->power[bin];
    float passed =
        pole > 0
            ? (1 - pole) * (1 - pole) /
                  (1 + pole * pole -
                   2 * pole *
                       cosf((float)(2 * M_PI) * meter->model->centre_hz[band] / (float)meter->rate))
            : 1;
    bands[band] = sum * passed * passed / (float)windows;
  }
}

void voice_powers(spectrometer *meter, const voice *playing, int64_t ahead, float gain,
                  band_powers *powers) {
  float gains[2];
  voice_gains(playing, gains);
  *powers = (band_powers){0};
  if (gains[0] == 0 && gains[1] == 0)
    return;
  measure_channel(meter, playing, ahead, 0, powers->ear[0]);
  if (playing->clip->plane[1] != playing->clip->plane[0])
    measure_channel(meter, playing, ahead, 1, powers->ear[1]);
  else
    memcpy(powers->ear[1], powers->ear[0], sizeof powers->ear[0]);
  for (int ear = 0; ear < 2; ear++) {
    float scale = gains[ear] * gain * PCM_SCALE;
    for (int band = 0; band < BANDS; band++)
      powers->ear[ear][band] *= scale * scale;
  }
}

void body_powers(const hearing *model, const ringing_body *body, float gain, band_powers *powers) {
  *powers = (band_powers){0};
  for (size_t m = 0; m < body->count; m++) {
    const resonator *mode = &body->modes[m];
    int band = hearing_band(model, body->hz[m]);
    for (int ear = 0; ear < 2 && band < BANDS; ear++) {
      float scale = body->sides[ear] * gain * PCM_SCALE;
      powers->ear[ear][band] +=
          (mode->real[0] * mode->real[0] + mode->imaginary[0] * mode->imaginary[0]) / 2 * scale *
          scale;
    }
  }
}
