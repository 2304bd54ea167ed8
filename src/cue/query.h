#ifndef EARSHOT_CUE_QUERY_H
#define EARSHOT_CUE_QUERY_H

#include "cue/manifest.h"

#include <strings.h>

// Whether the track has every key of the query, with one of the values that the query gives it.
// Values compare without regard to letter case.
static inline bool track_matches(const track *entry, const pair *query, size_t count) {
  for (size_t i = 0; i < count; i++) {
    bool found = false;
    EACH(tag, entry->tags)
      for (size_t j = 0; j < count && strcmp(tag->key, query[i].key) == 0; j++)
        found = found || (strcmp(query[j].key, tag->key) == 0 &&
                          strcasecmp(query[j].value, tag->value) == 0);
    if (!found)
      return false;
  }
  return true;
}

#endif
