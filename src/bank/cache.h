// Decoded clips shared between engines, so that running a scenario again loads nothing twice.
#ifndef EARSHOT_BANK_CACHE_H
#define EARSHOT_BANK_CACHE_H

#include "cue/manifest.h"
#include "mix/pcm.h"

#include <pthread.h>
#include <stdio.h>

typedef struct clip_cache {
  pthread_mutex_t lock;
  arena memory;
  name_index by_name;
} clip_cache;

#define CLIP_CACHE_INIT                                                                            \
  { .lock = PTHREAD_MUTEX_INITIALIZER }

// A newer `version` of the same name replaces the older.
typedef struct cache_key {
  const char *name; // NULL for audio that is not in a file
  uint64_t version; // 0 finds whichever is there
} cache_key;

cache_key cache_key_for(FILE *stream, const track *entry, const earshot_profile *profile);

// Both do nothing with a NULL cache. A clip that is found must be released.
pcm *cache_find(clip_cache *cache, const cache_key *key);
void cache_keep(clip_cache *cache, const cache_key *key, pcm *clip);

void cache_free(clip_cache *cache);

#endif
