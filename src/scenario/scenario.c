#include "scenario/scenario.h"

#include "base/path.h"
#include "base/text.h"
#include "cue/manifest.h"
#include "mix/physical.h"
#include "schema/document.h"

#include <errno.h>
#include <stdlib.h>

enum { MAX_OCCURRENCES = 50000000, MAX_WAITING = 1000000, MAX_BOXES = 10000, MOVES_A_SECOND = 50 };
#define FARTHEST_M 1e7

#define VECTOR_FIELD(member)                                                                       \
  FIELD(event, member, FIELD_TUPLE), .size = 3, .min = -FARTHEST_M, .max = FARTHEST_M,             \
                                     .fallback = NAN
#define SECONDS_FIELD(member) NUMBER_FIELD(event, member, 0, MAX_SCENARIO_SECONDS)
#define NAMES(key)                                                                                 \
  { FIELD_AS(key, event, id, FIELD_TEXT), .required = true }
#define FLAG(key)                                                                                  \
  { FIELD_AS(key, event, flag, FIELD_BOOL), .required = true }
#define AT                                                                                         \
  { SECONDS_FIELD(at) }
#define FADE                                                                                       \
  { NUMBER_FIELD(event, fade, 0, 3600) }
#define ACOUSTICS                                                                                  \
  { OBJECT_FIELD(event, acoustics, acoustics_fields) }
#define MOVED                                                                                      \
  {VECTOR_FIELD(move_to)}, {                                                                       \
    SECONDS_FIELD(over)                                                                            \
  }
#define WHERE                                                                                      \
  {VECTOR_FIELD(position)}, {VECTOR_FIELD(move_to)}, {                                             \
    NUMBER_FIELD(event, spread, 0, FARTHEST_M)                                                     \
  }
#define PLACED                                                                                     \
  WHERE, {                                                                                         \
    INT_FIELD(event, owner, INT32_MIN, INT32_MAX)                                                  \
  }
#define REPEATED                                                                                   \
  {SECONDS_FIELD(every)}, {SECONDS_FIELD(jitter)}, {                                               \
    INT_FIELD(event, count, 1, MAX_OCCURRENCES)                                                    \
  }
#define LEVELS                                                                                     \
  {NUMBER_FIELD(event, volume, 0, MAX_VOLUME), .fallback = NAN}, {                                 \
    NUMBER_FIELD(event, pitch, 1.0 / MAX_PITCH, MAX_PITCH), .fallback = NAN                        \
  }
#define STARTED                                                                                    \
  AT, ACOUSTICS, FADE, PLACED, REPEATED, LEVELS, {SECONDS_FIELD(offset)},                          \
      {INT_FIELD(event, priority, 0, MAX_PRIORITY), .fallback = -1}, {BOOL_FIELD(event, loop)},    \
      {BOOL_FIELD(event, wait_for_load)}, {TEXT_FIELD(event, bus)}, {                              \
    FIELD_AS("as", event, label, FIELD_TEXT)                                                       \
  }
#define FACTS                                                                                      \
  { FIELD(event, facts, FIELD_PAIRS) }
#define TABLE(...)                                                                                 \
  (const field[]) {                                                                                \
    __VA_ARGS__, {                                                                                 \
      0                                                                                            \
    }                                                                                              \
  }

static const field listener_fields[] = {{VECTOR_FIELD(position), .required = true},
                                        {VECTOR_FIELD(right)},
                                        {TEXT_FIELD(event, mode)},
                                        {0}};

static const field acoustics_fields[] = {
    {NUMBER_FIELD(struct given_acoustics, loss_db, 0, MAX_LOSS_DB)},
    {NUMBER_FIELD(struct given_acoustics, lowpass_hz, 0, MAX_CORNER_HZ)},
    {NUMBER_FIELD(struct given_acoustics, send, 0, 1)},
    {NUMBER_FIELD(struct given_acoustics, pan, -1, 1)},
    {0}};

static const field reverb_fields[] = {
    {NUMBER_FIELD(struct given_reverb, decay, MIN_DECAY_SECONDS, MAX_DECAY_SECONDS),
     .required = true},
    {NUMBER_FIELD(struct given_reverb, level, 0, MAX_REVERB_LEVEL), .fallback = 0.5},
    {NUMBER_FIELD(struct given_reverb, damping, 0, 1)},
    {0}};

#define CORNER_FIELD(member)                                                                       \
  FIELD(box, member, FIELD_TUPLE), .size = 3, .min = -FARTHEST_M, .max = FARTHEST_M,               \
                                   .required = true

static const field box_fields[] = {{CORNER_FIELD(min)},
                                   {CORNER_FIELD(max)},
                                   {TEXT_FIELD(box, material), .required = true},
                                   {NUMBER_FIELD(box, absorption, 0, 1), .fallback = NAN},
                                   {NUMBER_FIELD(box, transmission_db, -120, 0), .fallback = NAN},
                                   {0}};

// A table's first key is the one that gives an event its kind.
static const field *const event_tables[EVENT_KIND_COUNT] = {
    [EVENT_CUE] = TABLE(NAMES("cue"), STARTED),
    [EVENT_SOUND] = TABLE(NAMES("sound"), STARTED),
    [EVENT_MUSIC] = TABLE({FIELD_AS("music", event, id, FIELD_TEXT)}, STARTED,
                          {INT_FIELD(event, channel, 0, MAX_VOICES - 1)}),
    [EVENT_SET] = TABLE(NAMES("set"), AT, FADE, LEVELS, {VECTOR_FIELD(position)}, MOVED, ACOUSTICS),
    [EVENT_STOP] = TABLE(NAMES("stop"), AT, FADE),
    [EVENT_STOP_ALL] = TABLE(FLAG("stop_all"), AT, FADE),
    [EVENT_LISTENER] =
        TABLE({.key = "listener", .type = FIELD_OBJECT, .inner = listener_fields}, AT, MOVED),
    [EVENT_CONTACT] =
        TABLE({FIELD_AS("contact", event, materials, FIELD_LIST), .size = sizeof(const char *),
               .inner = TEXT_ITEM, .or_single = true, .required = true},
              AT, WHERE, REPEATED, {RANGE_FIELD(event, impulse, 0, MAX_IMPULSE), .fallback = 1},
              {RANGE_FIELD(event, size, 1 / MAX_SIZE, MAX_SIZE), .fallback = 1}),
    [EVENT_REVERB] = TABLE({OBJECT_FIELD(event, reverb, reverb_fields)}, AT),
    [EVENT_AIR] = TABLE({NUMBER_FIELD(event, air, 0, MAX_AIR), .required = true}, AT),
    [EVENT_SLIDERS] = TABLE({OBJECT_FIELD(event, sliders, slider_fields), .required = true}, AT),
    [EVENT_LISTENING] = TABLE(NAMES("listening"), AT),
    [EVENT_RESET_THROTTLES] = TABLE(FLAG("reset_throttles"), AT),
    [EVENT_LOAD] = TABLE(NAMES("load"), AT),
    [EVENT_UNLOAD] = TABLE(NAMES("unload"), AT),
    [EVENT_LOADED] = TABLE(NAMES("loaded"), AT),
    [EVENT_UPDATE] = TABLE(FLAG("update"), AT),
    [EVENT_SCREEN] = TABLE({FIELD_AS("screen", event, id, FIELD_TEXT)}, AT, FACTS),
    [EVENT_MISSION] = TABLE({FIELD_AS("mission", event, facts, FIELD_PAIRS)}, AT),
    [EVENT_STATE] = TABLE(NAMES("state"), AT, FACTS),
    [EVENT_WEATHER] = TABLE({FIELD_AS("weather", event, id, FIELD_TEXT)}, AT, FACTS,
                            {NUMBER_FIELD(event, intensity, 0, 1), .fallback = NAN}),
    [EVENT_ACTION] = TABLE(NAMES("action"), AT, FACTS, PLACED, REPEATED)};

const char *event_key(event_kind kind) {
  return event_tables[kind]->key;
}

static bool find_kind(const schema_reader *reader, const place *at, json_t *object, event *step) {
  for (step->kind = 0; step->kind < EVENT_KIND_COUNT; step->kind++)
    if (json_object_get(object, event_key(step->kind)))
      return true;
  if (!json_is_object(object))
    return schema_fail(reader, at, "expected an object");
  nearest_word nearest = {.best = event_key(EVENT_CUE), .distance = SIZE_MAX};
  json_t *value;
  json_object_foreach(object, nearest.word, value)
    for (event_kind kind = 0; kind < EVENT_KIND_COUNT && strcmp(nearest.word, "at") != 0; kind++)
      nearest_offer(&nearest, event_key(kind));
  return schema_fail(reader, at, "no key says what kind of event this is; the nearest is \"%s\"",
                     nearest.best);
}

static bool add_fact(schema_reader *reader, event *step, const char *key, const char *value) {
  pair *added = value ? LIST_ADD(reader->memory, &step->facts) : NULL;
  if (added)
    *added = (pair){key, value};
  return added || fail_memory(reader->error);
}

// The shorthands become a director's event and its facts.
static bool spell_out(schema_reader *reader, json_t *object, event *step) {
  const char *key = event_key(step->kind);
  if (step->kind == EVENT_MISSION) {
    step->id = json_is_null(json_object_get(object, key)) ? "mission_end" : key;
    return true;
  }
  const char *value = step->id ? step->id : "";
  step->id = key;
  return add_fact(reader, step, key, value) &&
         (step->kind != EVENT_WEATHER || isnan(step->intensity) ||
          add_fact(reader, step, "intensity",
                   arena_print(reader->memory, "%.9g", step->intensity)));
}

// A listener or a sound that moves does so as a run of small steps.
static bool check_physical(const schema_reader *reader, const place *at, json_t *object,
                           event *step) {
  step->has_acoustics = json_is_object(json_object_get(object, "acoustics"));
  step->moves = json_is_array(json_object_get(object, "move_to"));
  if (step->moves && isnan(step->position[0]))
    return schema_fail(reader, AT_KEY(at, "move_to"), "it needs a \"position\" to start from");
  if ((step->kind == EVENT_SET || step->kind == EVENT_LISTENER) && step->moves != (step->over > 0))
    return schema_fail(reader, at, "\"move_to\" and \"over\" go together");
  if (step->over > 0) {
    step->count = (int)ceil(step->over * MOVES_A_SECOND) + 1;
    step->every = step->over / (step->count - 1);
  }
  if (step->kind != EVENT_CONTACT)
    return true;
  if (step->materials.count < 1 || step->materials.count > 2)
    return schema_fail(reader, AT_KEY(at, "contact"), "expected one or two materials");
  step->id = step->materials.items[0];
  return true;
}

static bool read_event(schema_reader *reader, const place *at, json_t *object,
                       const scenario *story, event *step) {
  step->position[0] = NAN;
  if (!find_kind(reader, at, object, step) ||
      !schema_read(reader, at, object, event_tables[step->kind], step))
    return false;
  step->once = json_is_false(json_object_get(object, "loop"));
  if (event_tables[step->kind]->type == FIELD_BOOL && !step->flag)
    return schema_fail(reader, AT_KEY(at, event_key(step->kind)), "expected true");
  if (!check_physical(reader, at, object, step))
    return false;
  if (step->kind == EVENT_SET && isnan(step->volume) && isnan(step->pitch) &&
      isnan(step->position[0]) && !step->has_acoustics)
    return schema_fail(reader, at,
                       "expected \"volume\", \"pitch\", \"position\" or \"acoustics\" to set");
  double count = step->count       ? step->count
                 : step->every > 0 ? fmax(ceil((story->duration - step->at) / step->every), 1)
                                   : 1;
  if (!step->count && step->every > 0 && isnan(story->duration))
    return schema_fail(
        reader, AT_KEY(at, "every"),
        "it would repeat for ever; give it a \"count\", or the scenario a \"duration\"");
  if (count > MAX_OCCURRENCES)
    return schema_fail(reader, AT_KEY(at, "every"), "it would repeat %.0f times; the limit is %d",
                       count, MAX_OCCURRENCES);
  if (fmin(count, step->every > 0 ? fmax(step->jitter, 0.1) / step->every : count) > MAX_WAITING)
    return schema_fail(reader, at, "more than the limit of %d repeats would fall together",
                       MAX_WAITING);
  step->count = (int)count;
  if (isnan(story->duration) && step->at + (count - 1) * step->every > MAX_SCENARIO_SECONDS)
    return schema_fail(reader, at, "it runs past the limit of %.0f s", MAX_SCENARIO_SECONDS);
  return !event_is_directed(step) || step->kind == EVENT_ACTION || spell_out(reader, object, step);
}

// Numbers the labels that "as" gives, and points "set" and "stop" at them.
static bool link_labels(schema_reader *reader, scenario *story) {
  name_index labels = {0};
  EACH(step, story->events) {
    const event *first = step->label ? name_index_find(&labels, step->label) : NULL;
    if (step->label)
      step->label_index = first ? first->label_index : story->label_count++;
    if (step->label && !first && !name_index_add(&labels, reader->memory, step->label, step))
      return fail_memory(reader->error);
  }
  EACH(step, story->events) {
    if (step->kind != EVENT_SET && step->kind != EVENT_STOP)
      continue;
    const event *start = name_index_find(&labels, step->id);
    if (!start)
      return schema_fail(reader,
                         AT_KEY(AT_INDEX(AT_KEY(NULL, "events"), step - story->events.items),
                                event_key(step->kind)),
                         "no event starts a sound \"as\" \"%s\"; the nearest is \"%s\"", step->id,
                         name_index_nearest(&labels, step->id));
    step->label_index = start->label_index;
  }
  return true;
}

static bool read_events(schema_reader *reader, json_t *list, scenario *story) {
  const place *at = AT_KEY(NULL, "events");
  if (!json_is_array(list))
    return schema_fail(reader, at, "expected a list");
  story->events.items = arena_alloc(&story->memory, json_array_size(list), sizeof(event));
  if (!story->events.items)
    return fail_memory(reader->error);
  double total = 0;
  for (size_t i = 0; i < json_array_size(list); i++) {
    event *step = &story->events.items[story->events.count++];
    if (!read_event(reader, AT_INDEX(at, i), json_array_get(list, i), story, step))
      return false;
    if ((total += step->count) > MAX_OCCURRENCES)
      return schema_fail(reader, AT_INDEX(at, i),
                         "with their repeats, the events pass the limit of %d", MAX_OCCURRENCES);
  }
  return link_labels(reader, story);
}

// A seed too large for a JSON number is given as text.
static bool read_seed(const schema_reader *reader, json_t *value, uint64_t *seed) {
  const char *text = json_string_value(value);
  char *end = NULL;
  double number = json_number_value(value);
  errno = 0;
  if (text && *text >= '0' && *text <= '9')
    *seed = strtoull(text, &end, 10);
  else if (json_is_number(value) && number >= 0 && number < 0x1p63 && number == floor(number))
    *seed = json_is_integer(value) ? (uint64_t)json_integer_value(value) : (uint64_t)number;
  else if (value)
    errno = EINVAL;
  return (!errno && !(end && *end)) ||
         schema_fail(reader, AT_KEY(NULL, "seed"), "expected a whole number, 0 or more");
}

typedef struct layout {
  scenario story;
  int version;
  const char *description;
  json_t *events, *seed;
} layout;

#define STORY(member, kind) FIELD_AS(#member, layout, story.member, kind)

static const field scenario_fields[] = {
    {INT_FIELD(layout, version, 1, 1)},
    {TEXT_FIELD(layout, description)},
    {STORY(library, FIELD_LIST), .size = sizeof(const char *),
     .inner = &(const field){.type = FIELD_PATH}, .or_single = true, .required = true},
    {FIELD(layout, events, FIELD_JSON), .required = true},
    {FIELD(layout, seed, FIELD_JSON)},
    {STORY(duration, FIELD_NUMBER), .min = 1e-6, .max = MAX_SCENARIO_SECONDS, .fallback = NAN},
    {STORY(rate, FIELD_INT), .min = MIN_ENGINE_RATE, .max = MAX_ENGINE_RATE},
    {STORY(player, FIELD_INT), .min = INT32_MIN, .max = INT32_MAX},
    {STORY(listening, FIELD_TEXT)},
    {STORY(allow_unknown, FIELD_BOOL)},
    {STORY(sliders, FIELD_OBJECT), .inner = slider_fields},
    {STORY(limits, FIELD_OBJECT), .inner = limit_fields},
    {STORY(preload, FIELD_CHOICE),
     .choices = (const char *const[]){"all", "policy", "captured", NULL}},
    {STORY(load_delay, FIELD_NUMBER), .max = 3600, .fallback = 0.05},
    {STORY(preset, FIELD_JSON)},
    {STORY(expect, FIELD_JSON)},
    {STORY(boxes, FIELD_LIST), .size = sizeof(box), .inner = OBJECT_ITEM(box_fields)},
    {0}};

static const char *beside_scenario(scenario *story, const char *relative) {
  if (!story->path || !relative)
    return NULL;
  if (path_name(story->path) == story->path)
    return *relative ? relative : ".";
  return path_join(&story->memory, path_folder(&story->memory, story->path), relative);
}

bool scenario_read(scenario *story, json_t *document, const char *path, earshot_error *error) {
  layout file = {.story = {.document = document, .seed = 1}};
  schema_reader reader = {.file = path, .memory = &file.story.memory, .error = error};
  bool read = document && schema_read(&reader, NULL, document, scenario_fields, &file) &&
              read_seed(&reader, file.seed, &file.story.seed) &&
              read_events(&reader, file.events, &file.story) &&
              (file.story.library.count ||
               schema_fail(&reader, AT_KEY(NULL, "library"), "expected at least one folder"));
  *story = file.story;
  if (!read)
    return false;
  if (story->boxes.count > MAX_BOXES)
    return schema_fail(&reader, AT_KEY(NULL, "boxes"), "there are %zu; the limit is %d",
                       story->boxes.count, MAX_BOXES);
  story->path = arena_print(&story->memory, "%s", path);
  EACH(folder, story->library)
    read = read && (*folder = beside_scenario(story, *folder));
  if (json_is_string(story->preset))
    read = read && (story->preset_path = beside_scenario(
                        story, path_tidy(&story->memory, json_string_value(story->preset))));
  return (read && story->path) || fail_memory(error);
}

bool scenario_load(scenario *story, const char *path, earshot_error *error) {
  return scenario_read(story, document_load(path, error), path, error);
}

void scenario_free(scenario *story) {
  json_decref(story->document);
  arena_free(&story->memory);
  *story = (scenario){0};
}
