#include "scenario/timeline.h"

static bool is_before(const occurrence *a, const occurrence *b) {
  if (a->frame != b->frame)
    return a->frame < b->frame;
  return a->event != b->event ? a->event < b->event : a->repeat < b->repeat;
}

static void push(timeline *line, occurrence item) {
  if (!list_make_room(&line->memory, &line->heap, sizeof item)) {
    line->out_of_memory = true;
    return;
  }
  occurrence *heap = line->heap.items;
  size_t at = line->heap.count++;
  for (; at && is_before(&item, &heap[(at - 1) / 2]); at = (at - 1) / 2)
    heap[at] = heap[(at - 1) / 2];
  heap[at] = item;
}

static occurrence pop(timeline *line) {
  occurrence *heap = line->heap.items, first = heap[0], last = heap[--line->heap.count];
  size_t at = 0;
  for (size_t child; (child = 2 * at + 1) < line->heap.count; at = child) {
    child += child + 1 < line->heap.count && is_before(&heap[child + 1], &heap[child]);
    if (!is_before(&heap[child], &last))
      break;
    heap[at] = heap[child];
  }
  heap[at] = last;
  return first;
}

static double draw(const timeline *line, const occurrence *when, int purpose) {
  random_stream stream = {line->seeds[when->event] +
                          ((uint64_t)when->repeat << 3 | (uint64_t)purpose) * 0xD1342543DE82EF95U};
  return random_between(&stream, 0, 1);
}

float timeline_draw(const timeline *line, const occurrence *when, int purpose,
                    const double range[2]) {
  double share = draw(line, when, purpose);
  return (float)(range[0] > 0 ? range[0] * pow(range[1] / range[0], share) : range[1] * share);
}

static uint64_t frame_of(const timeline *line, const event *step, uint32_t repeat, double late) {
  return seconds_to_frames(step->at + repeat * step->every + late, line->rate);
}

// An event's draws depend on what it names and how many earlier events name the same, so that
// editing other events leaves them alone.
static bool seed_event(timeline *line, name_index *seen, uint32_t index, uint64_t seed) {
  const event *step = &line->story->events.items[index];
  if (!step->id || (step->jitter == 0 && step->spread == 0 && step->kind != EVENT_CONTACT))
    return true;
  uint64_t *count = name_index_intern(seen, &line->memory, step->id, sizeof *count);
  if (!count)
    return false;
  line->seeds[index] = hash_bytes(hash_text(seed, step->id), count, sizeof *count);
  ++*count;
  return true;
}

bool timeline_open(timeline *line, const scenario *story, int rate, uint64_t seed) {
  *line = (timeline){.story = story, .rate = rate};
  line->seeds = arena_alloc(&line->memory, story->events.count, sizeof *line->seeds);
  name_index seen = {0};
  for (uint32_t i = 0; i < story->events.count; i++) {
    if (!line->seeds || !seed_event(line, &seen, i, seed))
      return false;
    push(line, (occurrence){frame_of(line, &story->events.items[i], 0, 0), i, 0, false});
  }
  return !line->out_of_memory;
}

bool timeline_next(timeline *line, uint64_t frame, occurrence *next) {
  while (line->heap.count && line->heap.items[0].frame < frame) {
    *next = pop(line);
    if (next->jittered)
      return true;
    const event *step = &line->story->events.items[next->event];
    if (next->repeat + 1 < (uint32_t)step->count)
      push(line, (occurrence){frame_of(line, step, next->repeat + 1, 0), next->event,
                              next->repeat + 1, false});
    if (step->jitter == 0)
      return true;
    push(line, (occurrence){
                   frame_of(line, step, next->repeat, step->jitter * draw(line, next, DRAW_JITTER)),
                   next->event, next->repeat, true});
  }
  return false;
}

bool timeline_position(const timeline *line, const occurrence *when, earshot_vector *position) {
  const event *step = &line->story->events.items[when->event];
  bool placed = !isnan(step->position[0]);
  double at[3] = {0}, progress = step->count > 1 ? when->repeat / (step->count - 1.0) : 0;
  for (int axis = 0; placed && axis < 3; axis++)
    at[axis] = step->position[axis] +
               (step->moves ? (step->move_to[axis] - step->position[axis]) * progress : 0);
  *position = (earshot_vector){(float)at[0], (float)at[1], (float)at[2]};
  if (step->spread == 0)
    return placed;
  double angle = 2 * M_PI * draw(line, when, DRAW_ANGLE),
         distance = step->spread * sqrt(draw(line, when, DRAW_DISTANCE));
  position->x += (float)(distance * cos(angle));
  position->z += (float)(distance * sin(angle));
  return true;
}

void timeline_close(timeline *line) {
  arena_free(&line->memory);
}
