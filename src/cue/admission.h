// Whether there is room for another sound, and who must make it. It decides and changes nothing.
#ifndef EARSHOT_CUE_ADMISSION_H
#define EARSHOT_CUE_ADMISSION_H

#include "mix/rules.h"

#include <earshot/engine.h>

// A sound that holds a voice.
typedef struct contender {
  uint64_t serial; // rises with each start
  int priority;    // -1 while it fades out, when anyone may take its place
  category category;
  bool pinned, reserved; // a reserved voice counts towards no cap, and nor does an empty slot
} contender;

typedef struct crowd {
  const contender *members;
  size_t count;
  int total, in_category[CATEGORY_COUNT]; // those that count towards the caps
} crowd;

typedef struct admission {
  earshot_outcome outcome;
  ptrdiff_t
      rival; // the member to evict or, after a refusal, the one that it did not outrank; or -1
} admission;

static inline bool counts_in_total(const contender *sound) {
  return !sound->reserved && sound->category != CATEGORY_MUSIC;
}

// Each music channel has room for a track and for the one that it is replacing.
static inline int category_cap(const earshot_limits *limits, category kind) {
  return (int[]){limits->sfx, limits->voice, limits->ambience, 2 * limits->music}[kind];
}

admission admit(const crowd *playing, const earshot_limits *limits, const contender *newcomer,
                bool equals_steal);

#endif
