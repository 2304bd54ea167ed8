// A recipe file: sounds built from layers. See earshot-recipe(5).
#ifndef EARSHOT_SYNTH_RECIPE_H
#define EARSHOT_SYNTH_RECIPE_H

#include "dsp/resonator.h"
#include "schema/schema.h"

typedef enum layer_source {
  SOURCE_SINE,
  SOURCE_TRIANGLE,
  SOURCE_SAW,
  SOURCE_SQUARE,
  SOURCE_WHITE,
  SOURCE_PINK,
  SOURCE_BROWN,
  SOURCE_MODES,
  SOURCE_SLICE
} layer_source;

typedef enum filter_type {
  FILTER_LOW_PASS,
  FILTER_HIGH_PASS,
  FILTER_BAND_PASS,
  FILTER_BELL
} filter_type;

enum { MAX_FILTERS = 8, MAX_MODES = 32 };

// Values spread evenly over a strike's length.
typedef LIST(double) sweep;

typedef struct layer_filter {
  filter_type type;
  sweep hz;
  double q, gain_db;
} layer_filter;

typedef struct wobble {
  double hz, depth;
} wobble;

// One playing of a layer.
typedef struct strike {
  double at, length, pitch, gain, pan;
} strike;

typedef struct layer {
  layer_source source;
  sweep hz, swell_db;
  LIST(body_mode) modes;
  double level_db, pan, at, length, attack, decay, release;
  LIST(layer_filter) filters;
  wobble vibrato, tremolo;
  const char *notes, *file;
  double from[2]; // where in the file a slice starts; each strike draws from this range
  double beat;
  struct grains {
    double per_second, jitter, pitch_spread, level_spread_db, pan_spread;
  } grains;
  LIST(strike) score; // the notes, parsed
} layer;

typedef struct sound {
  const char *id, *path;
  double duration, lufs, peak_db, variation;
  int channels, takes, seed;
  bool loop;
  LIST(layer) layers;
  struct tail {
    double decay, level_db, damping;
  } tail;
  json_t *track, *cue;
} sound;

typedef struct recipe {
  json_t *document;
  const char *file;
  int version;
  LIST(sound) sounds;
} recipe;

// Whether the sound takes slices of this file.
bool sound_reads(const sound *whole, const char *path);

// The recipe borrows the document and the file's name.
bool recipe_read(recipe *out, json_t *document, const char *file, arena *memory,
                 earshot_error *error);

#endif
