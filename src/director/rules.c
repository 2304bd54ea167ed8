#include "director/rules.h"

#include "schema/document.h"
#include "schema/map.h"

#define TEXTS(name, owner, member)                                                                 \
  {                                                                                                \
    FIELD_AS(name, owner, member, FIELD_LIST), .size = sizeof(const char *), .inner = TEXT_ITEM,   \
                                               .or_single = true                                   \
  }
#define CONDITION_FIELDS(owner)                                                                    \
  {FIELD_AS("when", owner, only.when, FIELD_PAIRS)},                                               \
      {FIELD_AS("unless", owner, only.unless, FIELD_PAIRS)}, TEXTS("has", owner, only.has),        \
      TEXTS("lacks", owner, only.lacks), TEXTS("words", owner, only.words)

static const field choice_fields[] = {
    CONDITION_FIELDS(choice),          {FIELD(choice, tags, FIELD_PAIRS)},
    {FIELD(choice, set, FIELD_PAIRS)}, {TEXT_FIELD(choice, track)},
    {TEXT_FIELD(choice, cue)},         {BOOL_FIELD(choice, stop)},
    {BOOL_FIELD(choice, once)},        {0}};

static const field rule_fields[] = {
    {LIST_FIELD(rule, on, TEXT_ITEM), .or_single = true, .required = true},
    CONDITION_FIELDS(rule),
    TEXTS("words_in", rule, words_in),
    TEXTS("hash", rule, hash),
    {LIST_FIELD(rule, choose, OBJECT_ITEM(choice_fields)), .required = true},
    {CHOICE_FIELD(rule, play, ((const char *const[]){"sound", "music", "layer", NULL}))},
    {CHOICE_FIELD(rule, pick, ((const char *const[]){"first", "rotate", "hash", "random", NULL}))},
    {CHOICE_FIELD(rule, category, category_names), .fallback = -1},
    {INT_FIELD(rule, priority, 0, 255), .fallback = -1},
    {INT_FIELD(rule, channel, 0, 4095)},
    {INT_FIELD(rule, count, 1, 10000), .fallback = 1},
    {TEXT_FIELD(rule, layer)},
    {TEXT_FIELD(rule, after)},
    {TEXT_FIELD(rule, bus)},
    {TEXT_FIELD(rule, intensity)},
    {FIELD(rule, group, FIELD_JSON)},
    {NUMBER_FIELD(rule, volume, 0, 16), .fallback = 1},
    {NUMBER_FIELD(rule, fade, 0, 3600)},
    {NUMBER_FIELD(rule, stop_below, 0, 1e6)},
    {NUMBER_FIELD(rule, resume_seconds, 0, 86400)},
    {NUMBER_FIELD(rule, within_seconds, 0, 86400), .fallback = 1},
    {BOOL_FIELD(rule, optional)},
    {0}};

static const field event_fields[] = {
    {BOOL_FIELD(event_rule, remembered)},
    {BOOL_FIELD(event_rule, only_changes)},
    {BOOL_FIELD(event_rule, unloads)},
    {CHOICE_FIELD(event_rule, loads,
                  ((const char *const[]){"nothing", "screen", "mission", NULL}))},
    TEXTS("forgets", event_rule, forgets),
    {0}};

static const field group_fields[] = {{NUMBER_FIELD(group_rule, cooldown_ms, 0, 86400000)},
                                     {NUMBER_FIELD(group_rule, repeat_ms, 0, 86400000)},
                                     {0}};

static const field set_fields[] = {{MAP_FIELD(rule_set, events, OBJECT_ITEM(event_fields))},
                                   {MAP_FIELD(rule_set, groups, OBJECT_ITEM(group_fields))},
                                   {MAP_FIELD(rule_set, rules, OBJECT_ITEM(rule_fields))},
                                   {0}};

typedef struct director_section {
  const char *use;
  LIST(rule_set) sets;
} director_section;

static const field section_fields[] = {{TEXT_FIELD(director_section, use), .required = true},
                                       {MAP_FIELD(director_section, sets, OBJECT_ITEM(set_fields))},
                                       {0}};

bool rule_is_on(const rule *step, const char *event) {
  EACH(name, step->on)
    if (strcmp(*name, event) == 0)
      return true;
  return false;
}

static const char *group_name(const rule *step, const char *event) {
  return json_string_value(json_is_object(step->group) ? json_object_get(step->group, event)
                                                       : step->group);
}

int rule_group(const rule_set *rules, const rule *step, const char *event) {
  const char *name = group_name(step, event);
  return name ? map_find(MAP(rules->groups), name) : -1;
}

static bool check_rule(const schema_reader *reader, const place *at, const rule_set *rules,
                       rule *step) {
  if (step->category >= 0)
    step->category = (int)category_from_choice((category)step->category);
  step->layer = step->layer ? step->layer : step->name;
  if (step->after && map_find(MAP(rules->rules), step->after) < 0)
    return schema_fail(reader, AT_KEY(at, "after"), "there is no such rule; the nearest is \"%s\"",
                       map_nearest(MAP(rules->rules), step->after));
  EACH(event, step->on) {
    const char *name = group_name(step, *event);
    if (step->group && rule_group(rules, step, *event) < 0)
      return schema_fail(reader, AT_KEY(at, "group"),
                         "expected the name of a group for \"%s\"; the nearest is \"%s\"", *event,
                         map_nearest(MAP(rules->groups), name ? name : ""));
  }
  EACH(option, step->choose) {
    const place *here = AT_INDEX(AT_KEY(at, "choose"), option - step->choose.items);
    if ((option->tags.count > 0) + (option->set.count > 0) + (option->track != NULL) +
            (option->cue != NULL) + option->stop !=
        1)
      return schema_fail(
          reader, here,
          "expected exactly one of \"tags\", \"track\", \"cue\", \"set\" and \"stop\"");
    if (option->cue && step->play == PLAY_MUSIC)
      return schema_fail(reader, here, "music is a track, not a cue");
    if ((option->only.words.count || step->only.words.count) && !step->words_in.count)
      return schema_fail(reader, here, "\"words\" needs the rule's \"words_in\"");
  }
  return true;
}

bool rule_set_read(const earshot_preset *preset, rule_set *rules, arena *memory,
                   earshot_error *error) {
  director_section section = {0};
  if (!preset_read(preset, "director", section_fields, &section, memory, error))
    return false;
  schema_reader reader = {.file = preset->name, .error = error};
  const place *top = AT_KEY(NULL, "director");
  int used = map_find(MAP(section.sets), section.use);
  if (used < 0)
    return schema_fail(&reader, AT_KEY(top, "use"), "there is no such set; the nearest is \"%s\"",
                       map_nearest(MAP(section.sets), section.use));
  *rules = section.sets.items[used];
  EACH(step, rules->rules)
    if (!check_rule(&reader,
                    AT_KEY(AT_KEY(AT_KEY(AT_KEY(top, "sets"), rules->name), "rules"), step->name),
                    rules, step))
      return false;
  return true;
}

const char *rule_set_nearest_event(const rule_set *rules, const char *event) {
  nearest_word nearest = {.word = event, .best = "", .distance = SIZE_MAX};
  EACH(step, rules->rules)
    EACH(name, step->on)
      nearest_offer(&nearest, *name);
  return nearest.best;
}

bool rule_set_knows(const rule_set *rules, const char *event) {
  EACH(step, rules->rules)
    if (rule_is_on(step, event))
      return true;
  return map_find(MAP(rules->events), event) >= 0;
}
