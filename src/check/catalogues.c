// The catalogues against themselves, and against the director's rules.
#include "check/check.h"
#include "director/reach.h"
#include "schema/document.h"

static void check_track(inspection *state, const track *entry) {
  const manifest *files = state->tracks;
  if (manifest_find(files, entry->id) != entry)
    add_problem(state, RULE_duplicate_id, entry->id, files->file,
                "more than one track has the id %s", entry->id);
  EACH(alias, entry->aliases)
    if (manifest_find(files, *alias) != entry)
      add_problem(state, RULE_duplicate_alias, entry->id, files->file,
                  "its alias %s already names %s", *alias, manifest_find(files, *alias)->id);
  if (json_object_size(entry->provenance) + json_array_size(entry->provenance) +
          json_string_length(entry->provenance) ==
      0)
    add_problem(state, RULE_missing_provenance, entry->id, files->file,
                "nothing says where %s came from, or under what licence", entry->path);
}

static void check_cue(inspection *state, const cue *entry, wiring *wired) {
  const char *file = state->sheet.file;
  if (cue_find(&state->sheet, entry->id) != entry)
    add_problem(state, RULE_duplicate_id, entry->id, file, "more than one cue has the id %s",
                entry->id);
  EACH(name, entry->resources)
    if (!manifest_find(state->tracks, *name))
      add_problem(state, RULE_unknown_resource, entry->id, file,
                  "there is no track %s; the nearest is %s", *name,
                  name_index_nearest(&state->tracks->by_name, *name));
  size_t audible = 0, in_time = 0;
  bool in_front_end = names_interface(&state->files.rules, entry->id, "");
  EACH(member, entry->pool) {
    const asset *source = state->files.assets.items[member->track - state->tracks->tracks.items];
    load_policy policy = member->track->load_policy;
    wired->loadable += !source->error;
    audible += !source->error && member->track->volume > 0 &&
               source->input.sample_peak_db > state->rules.silence_db;
    in_time += policy != POLICY_LAZY && !(policy == POLICY_MISSION && in_front_end);
  }
  bool required = entry->importance == IMPORTANCE_REQUIRED;
  if (required && !entry->pool.count)
    add_problem(state, RULE_unbound_cue, entry->id, file, "it is required, but bound to nothing");
  else if (required && (!audible || entry->volume == 0))
    add_problem(state, RULE_silent_cue, entry->id, file, "it is required, but %s",
                audible ? "its volume is 0"
                        : "all its resources are silent, missing or unreadable");
  if (entry->pool.count && !in_time)
    add_problem(state, RULE_unloadable_pool, entry->id, file,
                "by their load_policy none of its resources is loaded when it first fires%s",
                in_front_end ? " in the front end" : "");
}

static bool chooses_by_tags(const rule *step) {
  bool by_tags = false;
  EACH(option, step->choose)
    by_tags = by_tags || option->tags.count;
  return by_tags;
}

// A library that no tag query can reach was not made for the built-in rules, so they are let be.
static void check_director(inspection *state, const rule_set *rules) {
  library source = {
      .folders = {&state->folder, 1, 1}, .files = *state->tracks, .sheet = state->sheet};
  bool directed = json_object_get(state->options->batch.preset->overrides, "director");
  EACH(step, rules->rules)
    directed = directed || (chooses_by_tags(step) && !rule_is_dead(rules, step, &source));
  EACH(step, rules->rules) {
    if (directed && rule_is_dead(rules, step, &source))
      add_problem(state, RULE_dead_rule, step->name, state->tracks->file,
                  "the director's rule %s can match nothing in this library", step->name);
    // The game fires such a cue without naming it.
    EACH(option, step->choose) {
      const cue *entry = directed && state->options->sources.count && option->cue
                             ? cue_find(&state->sheet, option->cue)
                             : NULL;
      if (entry)
        state->wiring[entry - state->sheet.cues.items].fired = true;
    }
  }
}

bool check_catalogues(inspection *state, earshot_error *error) {
  EACH(entry, state->tracks->tracks)
    check_track(state, entry);
  EACH(entry, state->sheet.cues)
    check_cue(state, entry, &state->wiring[entry - state->sheet.cues.items]);
  rule_set rules;
  if (!rule_set_read(state->options->batch.preset, &rules, &state->memory, error))
    return false;
  check_director(state, &rules);
  return true;
}
