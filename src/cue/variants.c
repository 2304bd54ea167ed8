#include "cue/variants.h"

size_t variant_pick(const cue *entry, const fitness *fit, const uint64_t *played,
                    random_stream *random) {
  size_t count = entry->pool.count, usable = 0, open[MAX_POOL], open_count = 0;
  fitness loaded = FIT_UNLOADED, best = FIT_UNLOADED;
  uint64_t latest = 0;
  for (size_t i = 0; i < count; i++) {
    loaded = MAX(loaded, MIN(fit[i], FIT_THROTTLED));
    latest = MAX(latest, played[i]);
  }
  for (size_t i = 0; i < count; i++)
    usable += fit[i] >= loaded;
  for (size_t i = 0; i < count; i++) {
    if (fit[i] < MAX(loaded, best) || (played[i] && latest - played[i] < usable / 2))
      continue;
    if (fit[i] > best)
      open_count = 0;
    best = fit[i];
    open[open_count++] = i;
  }
  double total = 0;
  for (size_t i = 0; i < open_count; i++)
    // cppcheck-suppress uninitvar ; the first `open_count` are set
    total += entry->pool.items[open[i]].weight;
  double draw = random_between(random, 0, total);
  for (size_t i = 0; i < open_count; i++)
    if ((draw -= entry->pool.items[open[i]].weight) < 0 || i + 1 == open_count)
      return open[i];
  return 0;
}
