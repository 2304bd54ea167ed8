// Events, and the facts that outlast them.
#include "director/director.h"

#include "director/reach.h"
#include "schema/map.h"

#include <stdlib.h>

static bool add_facts(arena *memory, pair_list *list, const pair *facts, size_t count, bool copy) {
  for (size_t i = 0; i < count; i++) {
    if (!facts[i].key || !facts[i].value)
      continue;
    pair *added = LIST_ADD(memory, list);
    if (!added)
      return false;
    *added = copy ? (pair){arena_print(memory, "%s", facts[i].key),
                           arena_print(memory, "%s", facts[i].value)}
                  : facts[i];
    if (added->key && added->value)
      continue;
    list->count--;
    return false;
  }
  return true;
}

static void forget(remembered_facts *kept) {
  arena_free(&kept->memory);
  *kept = (remembered_facts){0};
}

static bool same_facts(const remembered_facts *kept, pair_list facts) {
  bool same = kept->known && kept->facts.count == facts.count;
  EACH(fact, facts)
    same = same && pairs_have(kept->facts, fact->key, fact->value);
  return same;
}

// Does what the set says of the event itself. False if its rules are not to run.
static bool begin_event(earshot_director *director, const event_rule *kind, pair_list facts) {
  remembered_facts *kept = &director->remembered[kind - director->rules.events.items];
  // Once everything has been stopped, the same facts have something to start again.
  unsigned times_all_stopped = director->engine->times_all_stopped;
  if (kind->only_changes && kept->times_all_stopped == times_all_stopped && same_facts(kept, facts))
    return false;
  EACH(name, kind->forgets) {
    int index = map_find(MAP(director->rules.events), *name);
    if (index >= 0)
      forget(&director->remembered[index]);
  }
  forget(kept);
  kept->times_all_stopped = times_all_stopped;
  kept->known = (kind->remembered || kind->only_changes) &&
                add_facts(&kept->memory, &kept->facts, facts.items, facts.count, true);
  director->mission += kind->loads == LOADS_MISSION || kind->unloads;
  if (kind->loads == LOADS_SCREEN)
    earshot_load_screen(director->engine);
  if (kind->loads == LOADS_MISSION)
    earshot_load_mission(director->engine);
  return true;
}

static size_t run_event(earshot_director *director, occasion *now) {
  const rule_set *rules = &director->rules;
  int index = map_find(MAP(rules->events), now->event);
  if (index >= 0 && !begin_event(director, &rules->events.items[index], now->facts))
    return 0;
  for (size_t i = 0; i < rules->events.count; i++)
    if (rules->events.items[i].remembered &&
        !add_facts(&now->memory, &now->facts, director->remembered[i].facts.items,
                   director->remembered[i].facts.count, false))
      return 0;
  size_t acted = 0;
  EACH(step, rules->rules)
    acted += rule_is_on(step, now->event) && rule_run(director, step, now);
  if (index >= 0 && rules->events.items[index].unloads)
    earshot_unload_mission(director->engine);
  return acted;
}

static void hear_of_distant_cue(void *director, const char *id, const char *file, int line) {
  earshot_director_event(director, OUT_OF_EARSHOT_EVENT, &(pair){"cue", id}, 1, NULL, file, line);
}

size_t earshot_director_event(earshot_director *director, const char *event,
                              const earshot_pair *facts, size_t fact_count,
                              const earshot_options *options, const char *file, int line) {
  occasion now = {.event = event ? event : "",
                  .file = file,
                  .line = line,
                  .options = options ? *options : earshot_default_options()};
  size_t acted = 0;
  pthread_mutex_lock(&director->lock);
  if (rule_set_knows(&director->rules, now.event)) {
    if (add_facts(&now.memory, &now.facts, facts, fact_count, false))
      acted = run_event(director, &now);
  } else if (!name_index_find(&director->unknown_events, now.event) &&
             name_index_intern(&director->unknown_events, &director->memory, now.event, 1)) {
    log_warning(&director->engine->log, "no rule is on the event \"%s\"; the nearest is \"%s\"",
                now.event, rule_set_nearest_event(&director->rules, now.event));
  }
  pthread_mutex_unlock(&director->lock);
  // That event has no position, so it cannot lead to another.
  EACH(id, now.distant_cues)
    if (rule_set_knows(&director->rules, OUT_OF_EARSHOT_EVENT))
      hear_of_distant_cue(director, *id, file, line);
  arena_free(&now.memory);
  return acted;
}

static bool allocate_state(earshot_director *director) {
  const rule_set *rules = &director->rules;
  const library *source = &director->engine->source;
  arena *memory = &director->memory;
  director->states = arena_alloc(memory, rules->rules.count, sizeof *director->states);
  director->groups = arena_alloc(memory, rules->groups.count, sizeof *director->groups);
  director->remembered = arena_alloc(memory, rules->events.count, sizeof *director->remembered);
  director->file_exists = arena_alloc(memory, source->files.tracks.count, sizeof(bool));
  if (!director->states || !director->groups || !director->remembered || !director->file_exists)
    return false;
  for (size_t i = 0; i < source->files.tracks.count; i++)
    director->file_exists[i] = library_has_file(source, source->files.tracks.items[i].path);
  for (size_t i = 0; i < rules->rules.count; i++) {
    const rule *step = &rules->rules.items[i];
    rule_state *state = &director->states[i];
    state->random.state = hash_text(director->engine->seed, step->name);
    state->times = arena_alloc(memory, (size_t)step->count, sizeof *state->times);
    state->layer = name_index_intern(
        &director->layers, memory,
        step->play == PLAY_MUSIC ? arena_print(memory, "music %d", step->channel) : step->layer,
        sizeof(layer_state));
    if (!state->times || !state->layer)
      return false;
  }
  return true;
}

earshot_director *earshot_director_create(earshot_engine *engine, earshot_error *error) {
  earshot_director *director = malloc(sizeof *director);
  if (director)
    *director = (earshot_director){.lock = PTHREAD_MUTEX_INITIALIZER, .engine = engine};
  if (!(director || fail_memory(error)) ||
      !rule_set_read(engine->preset, &director->rules, &director->memory, error) ||
      !(allocate_state(director) || fail_memory(error))) {
    earshot_director_destroy(director);
    return NULL;
  }
  engine->observer = director;
  engine->on_out_of_earshot =
      rule_set_knows(&director->rules, OUT_OF_EARSHOT_EVENT) ? hear_of_distant_cue : NULL;
  return director;
}

void earshot_director_destroy(earshot_director *director) {
  if (!director)
    return;
  if (director->engine->observer == director)
    director->engine->on_out_of_earshot = NULL;
  for (size_t i = 0; director->remembered && i < director->rules.events.count; i++)
    forget(&director->remembered[i]);
  arena_free(&director->memory);
  free(director);
}

size_t earshot_director_dead_rules(const earshot_director *director, const char **names,
                                   size_t capacity) {
  size_t found = 0;
  EACH(step, director->rules.rules)
    if (rule_is_dead(&director->rules, step, &director->engine->source) && found++ < capacity)
      names[found - 1] = step->name;
  return found;
}
