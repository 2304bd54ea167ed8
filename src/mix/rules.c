#include "mix/rules.h"

#include "schema/map.h"

#include <ctype.h>

const char *const category_names[] = {"sfx", "voice", "ambience", "music", "ambient", NULL};

static const field category_item = {.type = FIELD_CHOICE, .choices = category_names};
static const field gain_item = {NUMBER_FIELD(named_number, value, 0, 16)};

static const field duck_fields[] = {{INT_FIELD(struct duck_rule, min_priority, 0, 255)},
                                    {NUMBER_FIELD(struct duck_rule, gain, 0, 1), .required = true},
                                    {0}};

static const field bus_fields[] = {{NUMBER_FIELD(bus_rule, gain, 0, 16), .fallback = 1},
                                   {LIST_FIELD(bus_rule, prefixes, TEXT_ITEM)},
                                   {LIST_FIELD(bus_rule, default_for, &category_item)},
                                   {LIST_FIELD(bus_rule, always_for, &category_item)},
                                   {BOOL_FIELD(bus_rule, density)},
                                   {BOOL_FIELD(bus_rule, stacking)},
                                   {BOOL_FIELD(bus_rule, ducked)},
                                   {LIST_FIELD(bus_rule, ducks, OBJECT_ITEM(duck_fields))},
                                   {MAP_FIELD(bus_rule, listening, &gain_item)},
                                   {0}};

static const field listening_fields[] = {
    {NUMBER_FIELD(listening_rule, threshold, 0.001, 1), .fallback = 1},
    {NUMBER_FIELD(listening_rule, ratio, 1, 100), .fallback = 1},
    {0}};

static const field limiter_fields[] = {
    {NUMBER_FIELD(struct limiter_rule, ceiling, 0.01, 1), .required = true},
    {NUMBER_FIELD(struct limiter_rule, knee_db, 0, 24), .required = true},
    {NUMBER_FIELD(struct limiter_rule, lookahead_ms, 1, 10), .required = true},
    {NUMBER_FIELD(struct limiter_rule, release_ms, 10, 2000), .required = true},
    {0}};

static const field mix_fields[] = {
    {NUMBER_FIELD(mix_rules, output_gain_db, -60, 40)},
    {NUMBER_FIELD(mix_rules, glide_down_ms, 1, 10000), .required = true},
    {NUMBER_FIELD(mix_rules, glide_up_ms, 1, 10000), .required = true},
    {NUMBER_FIELD(mix_rules, density_free_voices, 1, 4096), .required = true},
    {OBJECT_FIELD(mix_rules, limiter, limiter_fields), .required = true},
    {MAP_FIELD(mix_rules, listening, OBJECT_ITEM(listening_fields))},
    {LIST_FIELD(mix_rules, ignored_prefixes, TEXT_ITEM)},
    {MAP_FIELD(mix_rules, buses, OBJECT_ITEM(bus_fields))},
    {0}};

static bool link_bus(mix_rules *rules, const schema_reader *reader, const place *at,
                     bus_rule *bus) {
  // A bus's name also names its stem file.
  for (const char *letter = bus->name; *letter || letter == bus->name; letter++)
    if (!isalnum((unsigned char)*letter) && *letter != '_' && *letter != '-')
      return schema_fail(reader, at, "a bus's name may hold only letters, digits, _ and -");
  // A bus that a preset adds comes later, and so takes a category over.
  for (int always = 0; always < 2; always++) {
    EACH(choice, *(always ? &bus->always_for : &bus->default_for)) {
      rules->default_bus[category_from_choice(*choice)] = (int)(bus - rules->buses.items);
      rules->always[category_from_choice(*choice)] = always;
    }
  }
  bus->listening_gain = arena_alloc(reader->memory, rules->listening.count, sizeof(double));
  if (!bus->listening_gain)
    return fail_memory(reader->error);
  for (size_t i = 0; i < rules->listening.count; i++)
    bus->listening_gain[i] = 1;
  EACH(gain, bus->listening) {
    int index = listening_named(rules, gain->name);
    if (index < 0)
      return schema_fail(reader, AT_KEY(AT_KEY(at, "listening"), gain->name),
                         "no such listening preset; the nearest is \"%s\"",
                         nearest_listening(rules, gain->name));
    bus->listening_gain[index] = gain->value;
  }
  return true;
}

bool mix_rules_read(const earshot_preset *preset, mix_rules *rules, arena *memory,
                    earshot_error *error) {
  *rules = (mix_rules){.default_bus = {-1, -1, -1, -1}};
  if (!preset_read(preset, "mix", mix_fields, rules, memory, error))
    return false;
  schema_reader reader = {.file = preset->name, .memory = memory, .error = error};
  const place *buses = AT_KEY(AT_KEY(NULL, "mix"), "buses");
  if (rules->buses.count > MAX_BUSES)
    return schema_fail(&reader, buses, "there are %zu; the limit is %d", rules->buses.count,
                       MAX_BUSES);
  EACH(bus, rules->buses)
    if (!link_bus(rules, &reader, AT_KEY(buses, bus->name), bus))
      return false;
  for (int i = 0; i < CATEGORY_COUNT; i++)
    if (rules->default_bus[i] < 0)
      return schema_fail(&reader, buses, "no bus has \"%s\" in its default_for or always_for",
                         category_names[i]);
  return true;
}

int bus_named(const mix_rules *rules, const char *name) {
  return map_find(MAP(rules->buses), name);
}

int listening_named(const mix_rules *rules, const char *name) {
  return map_find(MAP(rules->listening), name);
}

const char *nearest_bus(const mix_rules *rules, const char *name) {
  return map_nearest(MAP(rules->buses), name);
}

const char *nearest_listening(const mix_rules *rules, const char *name) {
  return map_nearest(MAP(rules->listening), name);
}

// The longest prefix wins, and of two alike, the later bus.
int bus_for_id(const mix_rules *rules, const char *id) {
  EACH(ignored, rules->ignored_prefixes)
    if (text_starts_with(id, *ignored))
      id += strlen(*ignored);
  int found = -1;
  size_t longest = 0;
  EACH(bus, rules->buses) {
    EACH(prefix, bus->prefixes) {
      if (!text_starts_with(id, *prefix) || strlen(*prefix) < longest)
        continue;
      found = (int)(bus - rules->buses.items);
      longest = strlen(*prefix);
    }
  }
  return found;
}

float bus_duck(const bus_rule *bus, int priority) {
  double gain = 1;
  EACH(duck, bus->ducks)
    if (priority >= duck->min_priority)
      gain = MIN(gain, duck->gain);
  return (float)gain;
}
