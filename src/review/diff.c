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

// Its first case on the second side. A drop has to be for the given reason.
static const char *example_of(comparison *state, const char *id, mishap kind,
                              earshot_outcome reason) {
  const review *side = state->sides[1];
  for (const request_record *record = side->past.records;
       kind && record < side->past.records + side->past.count; record++) {
    bool fits = kind == MISHAP_DROPPED  ? record->outcome == reason
                : kind == MISHAP_STOLEN ? record->steals > 0
                                        : record->margin_db < side->rules.masked_below_db;
    if (fits && strcmp(record->cue->id, id) == 0)
      return arena_print(&state->memory, "at %.3f s it %s%s", record->seconds,
                         record->outcome ? "was " : "",
                         record_explain(record, &side->result.run.engine->mix, (char[512]){0}));
  }
  return NULL;
}

static double drops_gained(const cue_standing standings[2], earshot_outcome reason) {
  return (double)standings[1].outcomes[reason] - (double)standings[0].outcomes[reason];
}

static void compare_counts(comparison *state, const char *id, const cue_standing standings[2]) {
  static const char *const quantities[] = {"requests", "dropped", "stolen", "masked"};
  const cue_standing *a = &standings[0], *b = &standings[1];
  const size_t counts[][2] = {{a->requests, b->requests},
                              {a->requests - a->accepted, b->requests - b->accepted},
                              {a->stolen, b->stolen},
                              {a->masked, b->masked}};
  double db_each = WHOLE_CUE_DB / (double)MAX(a->requests, b->requests);
  earshot_outcome reason = EARSHOT_ACCEPTED + 1;
  for (earshot_outcome other = reason; other < EARSHOT_PENDING; other++)
    reason = drops_gained(standings, other) > drops_gained(standings, reason) ? other : reason;
  for (size_t i = 0; i < COUNT(quantities); i++) {
    double before = (double)counts[i][0], after = (double)counts[i][1];
    if (after != before)
      add_change(state, (change){"cue", id, quantities[i],
                                 after > before ? example_of(state, id, (mishap)i, reason) : NULL,
                                 before, after, db_each * fabs(after - before), 0});
  }
  // A new reason for dropping it is news even when there are no more drops in all.
  if (drops_gained(standings, reason) > 0 && counts[MISHAP_DROPPED][1] <= counts[MISHAP_DROPPED][0])
    add_change(state,
               (change){"cue", id, earshot_outcome_name(reason),
                        example_of(state, id, MISHAP_DROPPED, reason), (double)a->outcomes[reason],
                        (double)b->outcomes[reason], db_each * drops_gained(standings, reason), 0});
}

static void compare_cue(comparison *state, const char *id) {
  cue_standing standings[2] = {{.median_margin_db = NAN}, {.median_margin_db = NAN}};
  double worst[2] = {NAN, NAN}, smallest = state->sides[1]->rules.diff.margin_db;
  for (int side = 0; side < 2; side++) {
    const cue_history *entry = name_index_find(&state->sides[side]->past.by_id, id);
    if (entry)
      standings[side] = state->standings[side][entry->index];
    if (standings[side].worst)
      worst[side] = standings[side].worst->margin_db;
  }
  compare_counts(state, id, standings);
  change median = {.kind = "cue",
                   .name = id,
                   .quantity = "median_margin_db",
                   .before = standings[0].median_margin_db,
                   .after = standings[1].median_margin_db};
  compare_level(state, median, smallest);
  // The worst sound is listed only where the median does not tell its story.
  if (!(fabs((worst[1] - worst[0]) - (median.after - median.before)) < smallest / 2) ||
      fabs(median.after - median.before) < smallest)
    compare_level(state,
                  (change){.kind = "cue",
                           .name = id,
                           .quantity = "margin_db",
                           .before = worst[0],
                           .after = worst[1]},
                  smallest);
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
