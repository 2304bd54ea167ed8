#include "review/evidence.h"

evidence *evidence_for(case_file *file, size_t record) {
  if (!LIST_EXTEND(file->memory, &file->by_record, record + 1))
    return NULL;
  evidence **first = &file->by_record.items[record];
  return *first ? *first : (*first = arena_alloc(file->memory, 1, sizeof **first));
}

static bool watches(const expectation *hope, const request_record *record, uint64_t frame) {
  return expects_margins_in_window(hope) && expectation_covers(hope, frame) &&
         expectation_concerns(hope, record);
}

bool evidence_open_windows(case_file *file, size_t record, uint64_t frame) {
  EACH(hope, file->expectations) {
    if (!watches(hope, &file->past->records[record], frame))
      continue;
    evidence **link = &file->by_record.items[record];
    while (*link && (*link)->window != hope)
      link = &(*link)->next;
    if (!*link && !(*link = arena_alloc(file->memory, 1, sizeof **link)))
      return false;
    (*link)->window = hope;
  }
  return true;
}

// Keeps the few maskers with the largest shares.
void evidence_blame(evidence *found, masker suspect) {
  masker *least = found->maskers;
  for (masker *known = found->maskers; known < found->maskers + MASKERS_KEPT; known++) {
    if (known->cue == suspect.cue && known->bus == suspect.bus && known->share > 0) {
      known->share += suspect.share;
      return;
    }
    least = known->share < least->share ? known : least;
  }
  if (suspect.share > least->share)
    *least = suspect;
}

static void set_margin(request_record *record, const evidence *found) {
  const masker *main = found->maskers;
  for (size_t i = 1; i < MASKERS_KEPT; i++)
    main = found->maskers[i].share > main->share ? &found->maskers[i] : main;
  record->margin_db = found->weight > 0 ? (float)(found->weighted_db / found->weight) : -INFINITY;
  record->masker = main->cue;
  record->masker_bus = main->bus;
}

static bool add_to_window(case_file *file, expectation *hope, const request_record *record,
                          const evidence *found) {
  request_record *copy = LIST_ADD(file->memory, &hope->sounds);
  if (copy) {
    *copy = *record;
    set_margin(copy, found);
  }
  return copy;
}

// The dying tail of an earlier sound is not the window's.
static bool belongs_to_window(const evidence *part, const evidence *whole, uint64_t end) {
  uint64_t length = MIN(part->window->to_frame, end) - MIN(part->window->from_frame, end);
  return part->weight > 0 &&
         (10 * part->weight / (double)part->frames >= whole->weight / (double)whole->frames ||
          2 * part->frames >= length);
}

// A sound that was asked for in the window always counts, if need be by its whole life.
static const evidence *evidence_in_window(const expectation *hope, const request_record *record,
                                          const evidence *whole, uint64_t end) {
  for (const evidence *part = whole->next; part; part = part->next)
    if (part->window == hope && belongs_to_window(part, whole, end))
      return part;
  return watches(hope, record, record->frame) ? whole : NULL;
}

bool evidence_conclude(case_file *file, uint64_t end) {
  static const evidence none;
  history *past = file->past;
  bool complete = true;
  for (request_record *record = past->records; record < past->records + past->count; record++) {
    if (record->outcome != EARSHOT_ACCEPTED)
      continue;
    const request_record *first = history_find(past, record->handle);
    size_t index = (size_t)(first - past->records);
    const evidence *whole = index < file->by_record.count && file->by_record.items[index]
                                ? file->by_record.items[index]
                                : &none;
    set_margin(record, whole);
    EACH(hope, file->expectations) {
      const evidence *found = record == first ? evidence_in_window(hope, record, whole, end) : NULL;
      complete = complete && (!found || add_to_window(file, hope, record, found));
    }
  }
  return complete;
}
