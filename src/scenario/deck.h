// A playback that the audio thread can pull from, with a thread that schedules ahead of it.
#ifndef EARSHOT_SCENARIO_DECK_H
#define EARSHOT_SCENARIO_DECK_H

#include "scenario/playback.h"

#include <semaphore.h>

// Written by the audio thread, and read by anyone. Reading a peak may reset it.
typedef struct deck_meters {
  _Atomic float bus_peaks[MAX_BUSES], peak, lowest_gain;
  _Atomic uint32_t voices;
} deck_meters;

typedef struct deck {
  scenario story;
  playback run;
  deck_meters meters;
  _Atomic uint64_t position, scheduled, end; // in frames of output
  uint64_t lead;
  pthread_t scheduler;
  sem_t wake;
  atomic_bool closing;
  bool running;
} deck;

// Takes over the scenario, even on failure.
deck *deck_open(scenario *story, const playback_options *options, earshot_error *error);

// Before it is started: renders up to `frame` and throws that away.
void deck_wind(deck *self, uint64_t frame);

// Keeps `lead` frames scheduled ahead of the audio thread from now on.
bool deck_start(deck *self, uint64_t lead, earshot_error *error);

// Audio thread. Silence follows the end.
void deck_render(deck *self, float *out, size_t frames);

void deck_close(deck *self);

#endif
