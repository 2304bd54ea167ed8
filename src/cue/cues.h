// audio_cues.json: what the game asks for, and the tracks that answer.
#ifndef EARSHOT_CUE_CUES_H
#define EARSHOT_CUE_CUES_H

#include "cue/manifest.h"

#define CUES_FILE "audio_cues.json"

enum { MAX_POOL = 256 };

typedef enum importance { IMPORTANCE_OPTIONAL, IMPORTANCE_REQUIRED, IMPORTANCE_AMBIENT } importance;

extern const char *const importance_names[];
extern const field cue_fields[];

typedef struct variant {
  const track *track;
  double weight;
} variant;

typedef struct cue {
  const char *id, *description, *wanted, *bus;
  int category; // -1 to go by the track's
  importance importance;
  double volume, pitch, cooldown_ms, random_volume[2], random_pitch[2];
  int priority;
  bool spatial;
  text_list resources;
  LIST(double) weights;
  LIST(variant) pool; // the resources that exist and have a chance
} cue;

typedef struct cue_sheet {
  arena memory;
  json_t *document;
  const char *file;
  LIST(cue) cues;
  name_index by_id; // the first of two that clash wins
} cue_sheet;

// Takes over `document`. Call cue_sheet_free whatever the result.
bool cue_sheet_read(cue_sheet *sheet, json_t *document, const char *file, const manifest *files,
                    const earshot_log *log, earshot_error *error);
void cue_sheet_free(cue_sheet *sheet);

static inline const cue *cue_find(const cue_sheet *sheet, const char *id) {
  return name_index_find(&sheet->by_id, id);
}

// Checks part of an entry that one of our own files holds, such as a recipe.
bool cue_check_fields(const schema_reader *reader, const place *at, json_t *object);

#endif
