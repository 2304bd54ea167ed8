// A preset's director section, and a short game played by its rules.
#include "director/rules.h"
#include "fuzz/fuzz.h"

#include <earshot/earshot.h>

enum { MOST_EVENTS = 24, BLOCK_FRAMES = 64 };

static void send_event(earshot_engine *engine, earshot_director *director, const char *event,
                       const pair *facts, size_t fact_count) {
  float block[2 * BLOCK_FRAMES];
  earshot_direct(director, event, facts, fact_count, NULL);
  // Waiting makes an input take the same path every time.
  earshot_wait_for_loads(engine);
  earshot_update(engine);
  earshot_render(engine, block, BLOCK_FRAMES);
}

// The events are the rules' own, with ordinary facts and then with those that a rule asks for.
static void play(earshot_engine *engine, earshot_director *director, const rule_set *rules) {
  static const pair facts[] = {{"screen", "menu"}, {"state", "combat"},  {"faction", "roman"},
                               {"unit", "archer"}, {"weather", "rain"},  {"intensity", "0.5"},
                               {"rivers", "1"},    {"title", "The ford"}};
  size_t sent = 0;
  EACH(step, rules->rules)
    EACH(event, step->on) {
      if (sent++ == MOST_EVENTS)
        return;
      send_event(engine, director, *event, facts, COUNT(facts));
      send_event(engine, director, *event, step->only.when.items, step->only.when.count);
    }
  send_event(engine, director, "unknown", NULL, 0);
}

static void direct(const earshot_preset *preset, const rule_set *rules, earshot_error *error) {
  earshot_config config = library_in_memory();
  config.preset = preset;
  earshot_engine *engine = earshot_engine_create(&config, error);
  earshot_director *director = engine ? earshot_director_create(engine, error) : NULL;
  // The rules have been read once already, so a failure would leave the harness testing nothing.
  if (!director)
    abort();
  const char *dead[2];
  earshot_director_dead_rules(director, dead, COUNT(dead));
  earshot_wait_for_loads(engine);
  play(engine, director, rules);
  earshot_director_destroy(director);
  earshot_engine_destroy(engine);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  earshot_error error;
  arena memory = {0};
  rule_set rules;
  json_t *document = parse_input(bytes, size),
         *overrides = json_pack("{sO}", "director", json_object_get(document, "director"));
  earshot_preset *preset = overrides ? preset_overlay(NULL, overrides, INPUT_NAME, &error) : NULL;
  if (preset && rule_set_read(preset, &rules, &memory, &error))
    direct(preset, &rules, &error);
  arena_free(&memory);
  earshot_preset_destroy(preset);
  json_decref(overrides);
  json_decref(document);
  return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed) {
  return mutate_json(bytes, size, room, seed);
}
