// A set of recipes, as the takes that they make and the catalogue entries for those.
#ifndef EARSHOT_BATCH_COOKBOOK_H
#define EARSHOT_BATCH_COOKBOOK_H

#include "cue/manifest.h"
#include "synth/recipe.h"

#define SYNTH_SOURCE "synth"

typedef struct take {
  const sound *whole;
  int number;
  const char *id, *path, *stem, *recipe_file; // the stem is the path without its extension
  json_t *entry, *cue; // the cue, if the sound has one, goes with its first take
} take;

typedef struct cookbook {
  arena memory;
  json_t *documents; // owns all the JSON
  LIST(take) takes;
  name_index ids, paths;
  earshot_error *error;
} cookbook;

// A path is a recipe, or a folder in which each JSON file that is not a scenario or a catalogue is
// one. Call cookbook_free whatever the result.
bool cookbook_read(cookbook *book, const char *const *paths, size_t count, earshot_error *error);
void cookbook_free(cookbook *book);

// Which pipeline a track comes from.
static inline const char *track_source(const track *entry) {
  return pairs_get(entry->tags, "source") ? pairs_get(entry->tags, "source") : "no pipeline";
}

bool index_tracks_by_stem(name_index *index, arena *memory, const manifest *files);

// The track from another pipeline that has the take's id or its file, if there is one.
const track *take_rival(const take *made, const manifest *files, const name_index *by_stem);

#endif
