#include "review/diff.h"

#include <stdlib.h>

// How many decibels a change that touches all of a cue's requests ranks as.
#define WHOLE_CUE_DB 20.0

typedef struct change {
  const char *kind, *name, *quantity, *note;
  double before, after, size;
  size_t order;
} change;

typedef struct comparison {
  review *sides[2];
  const cue_standing *standings[2];
  arena memory;
  LIST(change) changes;
  bool out_of_memory;
} comparison;

static void add_change(comparison *state, change found) {
  found.order = state->changes.count;
  change *added = LIST_ADD(&state->memory, &state->changes);
  if (added)
    *added = found;
  else
    state->out_of_memory = true;
}

static void compare_level(comparison *state, change found, double smallest) {
  found.size = fmin(fabs(found.after - found.before), 3 * WHOLE_CUE_DB);
  if (found.after != found.before && !isnan(found.before) && !isnan(found.after) &&
      found.size >= smallest)
    add_change(state, found);
}

typedef enum mishap { MISHAP_NONE, MISHAP_DROPPED, MISHAP_STOLEN, MISHAP_MASKED } mishap;

// The first case of it on the side that has more.
static const char *example_of(comparison *state, const review *side, const char *id, mishap kind) {
  for (const request_record *record = side->past.records;
       kind && record < side->past.records + side->past.count; record++) {
    bool fits = kind == MISHAP_DROPPED  ? record->outcome != EARSHOT_ACCEPTED
                : kind == MISHAP_STOLEN ? record->steals > 0
                                        : record->margin_db < side->rules.masked_below_db;
    if (fits && strcmp(record->cue->id, id) == 0)
      return arena_print(&state->memory, "at %.3f s it %s%s", record->seconds,
                         record->outcome ? "was " : "",
                         record_explain(record, &side->result.run.engine->mix, (char[512]){0}));
  }
  return NULL;
}

static void compare_cue(comparison *state, const char *id) {
  static const char *const quantities[] = {"requests", "dropped", "stolen", "masked"};
  double counts[2][COUNT(quantities)] = {0}, margins[2] = {NAN, NAN};
  for (int side = 0; side < 2; side++) {
    const cue_history *entry = name_index_find(&state->sides[side]->past.by_id, id);
    if (!entry)
      continue;
    const cue_standing *standing = &state->standings[side][entry->index];
    memcpy(counts[side],
           (double[]){(double)standing->requests, (double)(standing->requests - standing->accepted),
                      (double)standing->stolen, (double)standing->masked},
           sizeof counts[side]);
    margins[side] = standing->median_margin_db;
  }
  for (size_t i = 0; i < COUNT(quantities); i++) {
    double rise = counts[1][i] - counts[0][i];
    if (rise != 0)
      add_change(state,
                 (change){"cue", id, quantities[i],
                          rise > 0 ? example_of(state, state->sides[1], id, (mishap)i) : NULL,
                          counts[0][i], counts[1][i],
                          WHOLE_CUE_DB * fabs(rise) / fmax(counts[0][0], counts[1][0]), 0});
  }
  compare_level(state,
                (change){.kind = "cue",
                         .name = id,
                         .quantity = "median_margin_db",
                         .before = margins[0],
                         .after = margins[1]},
                state->sides[1]->rules.diff.margin_db);
}

static double bus_lufs(const review *side, const char *name) {
  int bus = bus_named(&side->result.run.engine->mix, name);
  return bus < 0 ? -INFINITY : side->gauges.items[bus].loudness.lufs;
}

static void compare_levels(comparison *state) {
  const review *before = state->sides[0], *after = state->sides[1];
  double smallest = after->rules.diff.loudness_lu;
  for (int side = 0; side < 2; side++)
    EACH(bus, state->sides[side]->result.run.engine->mix.buses)
      if (!side || bus_named(&before->result.run.engine->mix, bus->name) < 0)
        compare_level(state,
                      (change){.kind = "bus",
                               .name = bus->name,
                               .quantity = "lufs",
                               .before = bus_lufs(before, bus->name),
                               .after = bus_lufs(after, bus->name)},
                      smallest);
  compare_level(state,
                (change){.kind = "mix",
                         .name = "mix",
                         .quantity = "lufs",
                         .before = before->result.loudness.lufs,
                         .after = after->result.loudness.lufs},
                smallest);
  compare_level(state,
                (change){.kind = "mix",
                         .name = "mix",
                         .quantity = "true_peak_db",
                         .before = before->result.true_peak_db,
                         .after = after->result.true_peak_db},
                after->rules.diff.margin_db);
}

static int largest_first(const void *first, const void *second) {
  const change *a = first, *b = second;
  return a->size != b->size ? (a->size > b->size ? -1 : 1) : a->order < b->order ? -1 : 1;
}

json_t *review_diff(review *before, review *after) {
  comparison state = {.sides = {before, after},
                      .standings = {review_standings(before), review_standings(after)}};
  if (!state.standings[0] || !state.standings[1])
    return NULL;
  EACH(entry, before->past.cues)
    compare_cue(&state, (*entry)->id);
  EACH(entry, after->past.cues)
    if (!name_index_find(&before->past.by_id, (*entry)->id))
      compare_cue(&state, (*entry)->id);
  compare_levels(&state);
  if (state.changes.count)
    qsort(state.changes.items, state.changes.count, sizeof(change), largest_first);
  json_t *changes = state.out_of_memory ? NULL : json_array();
  EACH(found, state.changes)
    changes = json_with_item(
        changes, json_pack("{sssosssososo}", "kind", found->kind, "name", json_text(found->name),
                           "quantity", found->quantity, "before", json_rounded(found->before, 2),
                           "after", json_rounded(found->after, 2), "note", json_text(found->note)));
  arena_free(&state.memory);
  return changes;
}
