#include "bank/cache.h"

#include "base/random.h"

#include <sys/stat.h>

typedef struct cached {
  uint64_t version;
  pcm *clip;
} cached;

cache_key cache_key_for(FILE *stream, const track *entry, const earshot_profile *profile) {
  struct stat file;
  if (fileno(stream) < 0 || fstat(fileno(stream), &file) != 0)
    return (cache_key){0};
  const uint64_t facts[] = {file.st_dev,
                            file.st_ino,
                            (uint64_t)file.st_size,
                            (uint64_t)file.st_ctim.tv_sec,
                            (uint64_t)file.st_ctim.tv_nsec,
                            entry->mastered};
  return (cache_key){entry->id, hash_bytes(profile_fingerprint(profile), facts, sizeof facts)};
}

pcm *cache_find(clip_cache *cache, const cache_key *key) {
  if (!cache || !key->name)
    return NULL;
  pthread_mutex_lock(&cache->lock);
  const cached *entry = name_index_find(&cache->by_name, key->name);
  pcm *clip = entry && (!key->version || entry->version == key->version) ? entry->clip : NULL;
  if (clip)
    pcm_hold(clip);
  pthread_mutex_unlock(&cache->lock);
  return clip;
}

void cache_keep(clip_cache *cache, const cache_key *key, pcm *clip) {
  if (!cache || !key->name)
    return;
  pthread_mutex_lock(&cache->lock);
  cached *entry = name_index_intern(&cache->by_name, &cache->memory, key->name, sizeof *entry);
  if (entry) {
    pcm_hold(clip);
    pcm_release(entry->clip);
    *entry = (cached){key->version, clip};
  }
  pthread_mutex_unlock(&cache->lock);
}

void cache_free(clip_cache *cache) {
  for (size_t i = 0; i < cache->by_name.capacity; i++) {
    const cached *entry = cache->by_name.entries[i].item;
    if (entry)
      pcm_release(entry->clip);
  }
  arena_free(&cache->memory);
  cache->by_name = (name_index){0};
}
