#include "engine/tally.h"

#include "base/text.h"
#include "schema/document.h"
#include "schema/map.h"

// Ids that are in no catalogue share one tally past this many, so that they cannot fill memory.
enum { MAX_STRAY_IDS = 4096 };

enum { WARNED_UNBOUND = 1, WARNED_UNLOADED = 2, WARNED_POSITION = 4, WARNED_BUS = 8 };

static const char *const outcome_names[] = {"accepted",
                                            "audience_filtered",
                                            "unbound",
                                            "muted",
                                            "cue_cooldown",
                                            "no_loaded_resource",
                                            "resource_not_loaded",
                                            "instance_limit",
                                            "resource_cooldown",
                                            "global_priority",
                                            "category_priority",
                                            "queue_full",
                                            "pending"};

const char *earshot_outcome_name(earshot_outcome outcome) {
  return (size_t)outcome < COUNT(outcome_names) ? outcome_names[outcome] : NULL;
}

tally *tally_named(earshot_engine *engine, const char *id) {
  tally *counts = name_index_find(&engine->tally_index, id);
  if (counts)
    return counts;
  counts = arena_alloc(&engine->memory, 1, sizeof *counts);
  if (!counts || !(counts->id = arena_print(&engine->memory, "%s", id)) ||
      !list_make_room(&engine->memory, &engine->tallies, sizeof counts) ||
      !name_index_add(&engine->tally_index, &engine->memory, counts->id, counts))
    return NULL;
  return engine->tallies.items[engine->tallies.count++] = counts;
}

static bool first_time(tally *counts, unsigned warning) {
  bool first = !(counts->warned & warning);
  counts->warned |= warning;
  return first;
}

bool tally_open(earshot_engine *engine, request *asked, const char *id) {
  tally *stray = NULL, **kept = asked->cue     ? &asked->cue->tally
                                : asked->track ? &asked->track->tally
                                               : &stray;
  if (kept == &stray && !name_index_find(&engine->tally_index, id) &&
      engine->stray_ids++ >= MAX_STRAY_IDS)
    id = "(other unknown ids)";
  if (!*kept)
    *kept = tally_named(engine, asked->track ? asked->track->entry->id : id);
  if (!(asked->tally = *kept))
    return false;
  if (asked->cue && asked->options.has_position && !asked->cue->entry->spatial &&
      first_time(asked->tally, WARNED_POSITION))
    log_warning(&engine->log,
                "cue %s was given a position, but it is not \"spatial\", so it plays flat", id);
  if (asked->options.bus && asked->bus < 0 && first_time(asked->tally, WARNED_BUS))
    log_warning(&engine->log,
                "%s asked for the bus \"%s\", which does not exist; the nearest is \"%s\"", id,
                asked->options.bus, nearest_bus(&engine->mix, asked->options.bus));
  return true;
}

static void warn_of_drop(earshot_engine *engine, const request *asked, earshot_outcome outcome) {
  const char *id = asked->tally->id;
  bool unloaded = outcome == EARSHOT_NO_LOADED_RESOURCE ||
                  (outcome == EARSHOT_RESOURCE_NOT_LOADED && asked->track &&
                   asked->track->residency == UNLOADED);
  if (unloaded && first_time(asked->tally, WARNED_UNLOADED))
    log_warning(&engine->log,
                "%s was asked for while its resources were not loaded; check their load_policy",
                id);
  if (outcome != EARSHOT_UNBOUND || !first_time(asked->tally, WARNED_UNBOUND) || !engine->log.write)
    return;
  bool is_cue = asked->kind == EARSHOT_CUE;
  if (asked->unknown_material)
    log_warning(&engine->log, "%s: there is no material \"%s\"; the nearest is \"%s\"", id,
                asked->unknown_material,
                map_nearest(MAP(engine->physical.materials), asked->unknown_material));
  else if (asked->cue)
    log_warning(&engine->log, "cue %s was asked for, but it is bound to nothing", id);
  else
    log_warning(&engine->log, "there is no %s \"%s\"; the nearest is \"%s\"",
                is_cue ? "cue" : "track", id,
                name_index_nearest(
                    is_cue ? &engine->source.sheet.by_id : &engine->source.files.by_name, id));
}

void tally_outcome(earshot_engine *engine, const request *asked, earshot_trace_entry *entry) {
  asked->tally->outcomes[entry->outcome]++;
  engine->stats.outcomes[entry->outcome]++;
  engine->stats.requests++;
  if (entry->outcome != EARSHOT_ACCEPTED)
    warn_of_drop(engine, asked, entry->outcome);
  if (!engine->trace.write)
    return;
  entry->frame = engine->now;
  entry->seconds = (double)engine->now / engine->rules.rate;
  entry->cue = asked->tally->id;
  entry->listener = engine->has_listener ? &engine->listener : NULL;
  entry->file = asked->file;
  entry->line = asked->line;
  entry->reason = asked->options.reason;
  engine->trace.write(engine->trace.user, entry);
}

void tally_steal(earshot_engine *engine, tally *victim, earshot_handle handle, const char *thief) {
  victim->stolen++;
  engine->stats.stolen++;
  if (engine->setup.on_steal)
    engine->setup.on_steal(engine->setup.user, handle, thief, engine->now);
}

size_t earshot_trace_print(const earshot_trace_entry *entry, char *text, size_t size) {
  text_buffer out = {.size = size};
  out.bytes = text;
  const earshot_listener *listener =
      entry->listener ? entry->listener : &(earshot_listener){.mode = "none"};
  text_append(&out, "audio cue [%.3fs %s %.1f,%.1f,%.1f] %s -> %s: %s (%s", entry->seconds,
              listener->mode, listener->position.x, listener->position.y, listener->position.z,
              entry->cue, entry->resource ? entry->resource : "-",
              earshot_outcome_name(entry->outcome), entry->file ? entry->file : "unknown");
  if (entry->line > 0)
    text_append(&out, ":%d", entry->line);
  text_append(&out, "%s%s)", entry->reason ? " " : "", entry->reason ? entry->reason : "");
  for (size_t i = 0; i + 1 < MIN(size, out.length + 1); i++)
    if ((unsigned char)text[i] < ' ')
      text[i] = '?';
  return out.length;
}

static json_t *counts_json(const uint64_t outcomes[EARSHOT_PENDING], uint64_t stolen) {
  json_t *dropped = json_object();
  uint64_t requests = 0;
  for (int i = 0; i < EARSHOT_PENDING; i++) {
    requests += outcomes[i];
    if (i != EARSHOT_ACCEPTED && outcomes[i])
      dropped = json_with(dropped, outcome_names[i], json_integer((json_int_t)outcomes[i]));
  }
  return json_pack("{sIsIsIso}", "requests", (json_int_t)requests, "accepted",
                   (json_int_t)outcomes[EARSHOT_ACCEPTED], "stolen", (json_int_t)stolen, "dropped",
                   dropped);
}

json_t *engine_summary(earshot_engine *engine) {
  engine_enter(engine);
  json_t *never = json_array(), *cues = json_object(), *resources = json_object();
  EACH(counts, engine->tallies) {
    json_t *name = json_text((*counts)->id),
           *entry = counts_json((*counts)->outcomes, (*counts)->stolen);
    if (!(*counts)->outcomes[EARSHOT_ACCEPTED] &&
        json_integer_value(json_object_get(entry, "requests")))
      never = json_with_item(never, json_incref(name));
    cues = json_with(cues, json_string_value(name), entry);
    json_decref(name);
  }
  for (const track_state *source = engine->tracks;
       source < engine->tracks + engine->source.files.tracks.count; source++)
    if (source->starts)
      resources = json_with(resources, source->entry->id, json_integer((json_int_t)source->starts));
  json_t *summary =
      json_with(json_with(json_with(counts_json(engine->stats.outcomes, engine->stats.stolen),
                                    "never_accepted", never),
                          "cues", cues),
                "resources", resources);
  summary = json_with(summary, "budget_overruns",
                      json_integer((json_int_t)engine->stats.budget_overruns));
  engine_leave(engine);
  return summary;
}

char *earshot_summary(earshot_engine *engine, earshot_error *error) {
  json_t *summary = engine_summary(engine);
  char *text = summary ? json_dumps(summary, JSON_INDENT(2)) : NULL;
  json_decref(summary);
  if (!text)
    (void)fail_memory(error);
  return text;
}

earshot_stats earshot_get_stats(earshot_engine *engine) {
  engine_enter(engine);
  earshot_stats stats = engine->stats;
  stats.late_commands = engine->mixer->late_commands;
  stats.voices = engine->ledger.voiced_count;
  stats.virtual_voices = engine->ledger.unvoiced.count;
  engine_leave(engine);
  return stats;
}
