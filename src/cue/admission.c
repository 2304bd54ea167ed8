#include "cue/admission.h"

static bool is_weaker(const contender *sound, const crowd *playing, ptrdiff_t than) {
  if (than < 0)
    return true;
  const contender *other = &playing->members[than];
  return sound->priority != other->priority ? sound->priority < other->priority
                                            : sound->serial < other->serial;
}

static bool outranks(const contender *newcomer, const crowd *playing, ptrdiff_t rival,
                     bool equals_steal) {
  return rival >= 0 && newcomer->priority + equals_steal > playing->members[rival].priority;
}

admission admit(const crowd *playing, const earshot_limits *limits, const contender *newcomer,
                bool equals_steal) {
  bool all_full = counts_in_total(newcomer) && playing->total >= limits->voices;
  bool category_full = !newcomer->reserved && playing->in_category[newcomer->category] >=
                                                  category_cap(limits, newcomer->category);
  if (!all_full && !category_full)
    return (admission){EARSHOT_ACCEPTED, -1};
  ptrdiff_t weakest = -1, weakest_alike = -1;
  for (size_t i = 0; i < playing->count; i++) {
    const contender *sound = &playing->members[i];
    if (sound->reserved || (sound->pinned && sound->priority >= 0))
      continue;
    if (all_full && counts_in_total(sound) && is_weaker(sound, playing, weakest))
      weakest = (ptrdiff_t)i;
    if (sound->category == newcomer->category && is_weaker(sound, playing, weakest_alike))
      weakest_alike = (ptrdiff_t)i;
  }
  if (all_full && !outranks(newcomer, playing, weakest, equals_steal))
    return (admission){EARSHOT_GLOBAL_PRIORITY, weakest};
  if (!category_full)
    return (admission){EARSHOT_ACCEPTED, weakest};
  // One of its own category makes room under both caps.
  return (admission){outranks(newcomer, playing, weakest_alike, equals_steal)
                         ? EARSHOT_ACCEPTED
                         : EARSHOT_CATEGORY_PRIORITY,
                     weakest_alike};
}
