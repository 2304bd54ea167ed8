// A scenario's events in time order. Repeats are made as they fall due, so memory does not grow
// with their number.
#ifndef EARSHOT_SCENARIO_TIMELINE_H
#define EARSHOT_SCENARIO_TIMELINE_H

#include "base/random.h"
#include "scenario/scenario.h"

typedef struct occurrence {
  uint64_t frame;
  uint32_t event, repeat;
  bool jittered; // until then it stands for this repeat and all later ones
} occurrence;

typedef struct timeline {
  const scenario *story;
  int rate;
  arena memory;
  LIST(occurrence) heap;
  uint64_t *seeds; // for each event
  bool out_of_memory;
} timeline;

// False when memory runs out. Call timeline_close whatever the result.
bool timeline_open(timeline *line, const scenario *story, int rate, uint64_t seed);

// Takes the next occurrence, if it falls before `frame`.
bool timeline_next(timeline *line, uint64_t frame, occurrence *next);

static inline bool timeline_is_over(const timeline *line) {
  return !line->heap.count;
}

// Where an occurrence is: its event's position, moved along its way and within its spread. False if
// it has none.
bool timeline_position(const timeline *line, const occurrence *when, earshot_vector *position);

// A value from a range, evenly in ratio. `purpose` is DRAW_IMPULSE or DRAW_SIZE.
enum { DRAW_JITTER, DRAW_ANGLE, DRAW_DISTANCE, DRAW_IMPULSE, DRAW_SIZE };
float timeline_draw(const timeline *line, const occurrence *when, int purpose,
                    const double range[2]);

void timeline_close(timeline *line);

#endif
