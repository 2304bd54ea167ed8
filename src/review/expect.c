#include "review/expect.h"

#include "schema/document.h"
#include "schema/map.h"

enum { MAX_EXPECTATIONS = 1000 };

const char *quantity_name(int which) {
  static const char *const names[] = {"requests",  "accepted", "stolen", "dropped",
                                      "margin_db", "lufs",     "lra",    "true_peak_db"};
  return which < QUANTITY_DROPPED_AS
             ? names[which]
             : earshot_outcome_name((earshot_outcome)(which - QUANTITY_DROPPED_AS));
}

// A bare number is both ends.
static bool read_bounds(schema_reader *reader, const place *at, json_t *value, bounds *range) {
  static const field fields[] = {{NUMBER_FIELD(bounds, min, -1e12, 1e12), .fallback = NAN},
                                 {NUMBER_FIELD(bounds, max, -1e12, 1e12), .fallback = NAN},
                                 {0}};
  if (json_is_number(value))
    *range = (bounds){json_number_value(value), json_number_value(value)};
  else if (!schema_read(reader, at, value, fields, range))
    return false;
  return (bounds_given(*range) && !(range->min > range->max)) ||
         schema_fail(reader, at, "expected a \"min\", a \"max\", or both in that order");
}

typedef struct written {
  expectation hope;
  json_t *values[QUANTITY_COUNT];
} written;

static field value_field(int which) {
  return (field){.key = quantity_name(which),
                 .offset = offsetof(written, values) + (size_t)which * sizeof(json_t *),
                 .type = FIELD_JSON};
}

// "dropped" holds either bounds on all drops, or bounds for each reason.
static bool read_reasons(schema_reader *reader, const place *at, written *entry) {
  json_t *dropped = entry->values[QUANTITY_DROPPED];
  size_t ends = !!json_object_get(dropped, "min") + (size_t) !!json_object_get(dropped, "max");
  if (ends == json_object_size(dropped))
    return true;
  if (ends)
    return schema_fail(reader, at,
                       "expected \"min\" and \"max\" for all drops, or reasons, but not both");
  field fields[EARSHOT_PENDING] = {0};
  for (int outcome = 1; outcome < EARSHOT_PENDING; outcome++)
    fields[outcome - 1] = value_field(QUANTITY_DROPPED_AS + outcome);
  entry->values[QUANTITY_DROPPED] = NULL;
  return schema_read(reader, at, dropped, fields, entry);
}

static bool check_sense(const schema_reader *reader, const place *at, const scenario *story,
                        const expectation *hope) {
  bool counts = false;
  for (int which = 0; which < QUANTITY_COUNT; which++)
    counts = counts || ((which < QUANTITY_LUFS || which > QUANTITY_TRUE_PEAK) &&
                        bounds_given(hope->wanted[which]));
  if (!counts && !expects_levels(hope))
    return schema_fail(reader, at, "it expects nothing");
  if (hope->cue && expects_levels(hope))
    return schema_fail(reader, at, "loudness and peaks are of the mix or of a bus, not of a cue");
  if (hope->bus && counts)
    return schema_fail(reader, at, "counts and margins are of a cue or of all cues, not of a bus");
  return !(hope->from >= hope->to || hope->from >= story->duration) ||
         schema_fail(reader, AT_KEY(at, "from"), "the window is empty");
}

static bool read_expectation(schema_reader *reader, const place *at, json_t *object,
                             const scenario *story, expectation *hope) {
  field fields[5 + QUANTITY_DROPPED_AS + 1] = {
      {TEXT_FIELD(expectation, cue)},
      {TEXT_FIELD(expectation, bus)},
      {TEXT_FIELD(expectation, delivery)},
      {NUMBER_FIELD(expectation, from, 0, MAX_SCENARIO_SECONDS)},
      {NUMBER_FIELD(expectation, to, 0, MAX_SCENARIO_SECONDS), .fallback = INFINITY}};
  for (int which = 0; which < QUANTITY_DROPPED_AS; which++)
    fields[5 + which] = value_field(which);
  written entry = {0};
  if (!schema_read(reader, at, object, fields, &entry) ||
      !read_reasons(reader, AT_KEY(at, "dropped"), &entry))
    return false;
  *hope = entry.hope;
  for (int which = 0; which < QUANTITY_COUNT; which++) {
    hope->wanted[which] = (bounds){NAN, NAN};
    const place *holder = which < QUANTITY_DROPPED_AS ? at : AT_KEY(at, "dropped");
    if (entry.values[which] && !read_bounds(reader, AT_KEY(holder, quantity_name(which)),
                                            entry.values[which], &hope->wanted[which]))
      return false;
  }
  return check_sense(reader, at, story, hope);
}

bool expectations_read(const scenario *story, const char *delivery, expectation_list *list,
                       arena *memory, earshot_error *error) {
  schema_reader reader = {.file = story->path, .memory = memory, .error = error};
  const place *at = AT_KEY(NULL, "expect");
  size_t count = json_array_size(story->expect);
  if (story->expect && (!json_is_array(story->expect) || count > MAX_EXPECTATIONS))
    return schema_fail(&reader, at, "expected a list of at most %d", MAX_EXPECTATIONS);
  *list = (expectation_list){.items = arena_alloc(memory, count + 1, sizeof(expectation))};
  if (!list->items)
    return fail_memory(error);
  for (; list->count < count; list->count++)
    if (!read_expectation(&reader, AT_INDEX(at, list->count),
                          json_array_get(story->expect, list->count), story,
                          &list->items[list->count]))
      return false;
  if (!delivery)
    return true;
  expectation *added = &list->items[list->count++];
  *added = (expectation){.delivery = delivery, .from_option = true, .to = INFINITY};
  for (int which = 0; which < QUANTITY_COUNT; which++)
    added->wanted[which] = (bounds){NAN, NAN};
  return true;
}

static bool link_cue(const schema_reader *reader, const place *at, const earshot_engine *engine,
                     expectation *hope) {
  const library *source = &engine->source;
  const char *id = hope->cue;
  const track *entry = manifest_find(&source->files, id);
  if (cue_find(&source->sheet, id) ||
      (text_starts_with(id, "contact.") &&
       map_find(MAP(engine->physical.materials), id + strlen("contact.")) >= 0))
    return true;
  hope->names_track = entry;
  if (entry)
    hope->cue = entry->id;
  return entry ||
         schema_fail(reader, at, "there is no cue or track \"%s\"; the nearest cue is \"%s\"", id,
                     name_index_nearest(&source->sheet.by_id, id));
}

bool expectation_concerns(const expectation *hope, const request_record *record) {
  return !hope->cue || strcmp(hope->cue, record->cue->id) == 0 ||
         (hope->names_track && record->resource && strcmp(hope->cue, record->resource) == 0);
}

bool expectations_link(expectation_list list, const playback *run, const review_rules *rules,
                       earshot_error *error) {
  schema_reader reader = {.file = run->story->path, .error = error};
  const mix_rules *mix = &run->engine->mix;
  EACH(hope, list) {
    const place *at = AT_INDEX(AT_KEY(NULL, "expect"), hope - list.items);
    if (hope->cue && !link_cue(&reader, AT_KEY(at, "cue"), run->engine, hope))
      return false;
    hope->from_frame = engine_frames(run->engine, hope->from);
    hope->to_frame = isinf(hope->to) ? NO_END : engine_frames(run->engine, hope->to);
    hope->bus_index = hope->bus ? bus_named(mix, hope->bus) : -1;
    if (hope->bus && hope->bus_index < 0)
      return schema_fail(&reader, AT_KEY(at, "bus"),
                         "there is no bus \"%s\"; the nearest is \"%s\"", hope->bus,
                         nearest_bus(mix, hope->bus));
    if (!hope->delivery)
      continue;
    int index = map_find(MAP(rules->delivery), hope->delivery);
    if (index < 0)
      return schema_fail(hope->from_option ? &(schema_reader){.file = "--delivery", .error = error}
                                           : &reader,
                         hope->from_option ? NULL : AT_KEY(at, "delivery"),
                         "there is no delivery preset \"%s\"; the nearest is \"%s\"",
                         hope->delivery, map_nearest(MAP(rules->delivery), hope->delivery));
    const delivery_rule *target = &rules->delivery.items[index];
    if (!bounds_given(hope->wanted[QUANTITY_LUFS]))
      hope->wanted[QUANTITY_LUFS] =
          (bounds){target->lufs - target->tolerance_lu, target->lufs + target->tolerance_lu};
    if (!bounds_given(hope->wanted[QUANTITY_TRUE_PEAK]))
      hope->wanted[QUANTITY_TRUE_PEAK] = (bounds){NAN, target->true_peak_db};
  }
  return true;
}
