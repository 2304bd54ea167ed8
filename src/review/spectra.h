// What each sound in the mixer is putting into each band, just now.
#ifndef EARSHOT_REVIEW_SPECTRA_H
#define EARSHOT_REVIEW_SPECTRA_H

#include "analysis/fourier.h"
#include "mix/mixer.h"
#include "review/hearing.h"

typedef struct spectrometer {
  const hearing *model;
  fourier transform;
  float *samples, *power;
  int rate;
  int64_t hop; // frames from one measurement to the next
} spectrometer;

bool spectrometer_open(spectrometer *meter, const hearing *model, int rate, earshot_error *error);
void spectrometer_close(spectrometer *meter);

// Centred `ahead` frames after where it stands, or before that if it is about to start. `gain` is
// its bus's.
void voice_powers(spectrometer *meter, const voice *playing, int64_t ahead, float gain,
                  band_powers *powers);
void body_powers(const hearing *model, const ringing_body *body, float gain, band_powers *powers);

#endif
