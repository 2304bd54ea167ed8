// Setting a playback up: its engine, its names and its loads.
#include "base/path.h"
#include "director/reach.h"

#include "scenario/playback.h"
#include "schema/document.h"
#include "schema/map.h"

static earshot_preset *combined_preset(const scenario *story, const earshot_preset *given,
                                       earshot_error *error) {
  if (!story->preset)
    return preset_copy(given, error);
  earshot_preset *own = story->preset_path
                            ? earshot_preset_load(story->preset_path, error)
                            : preset_overlay(NULL, story->preset, story->path, error);
  if (!own || !given || !json_object_size(given->overrides))
    return own;
  earshot_preset *both = preset_overlay(own, given->overrides, given->name, error);
  earshot_preset_destroy(own);
  return both;
}

static bool create_engine(playback *run, const playback_options *options, earshot_error *error) {
  const scenario *story = run->story;
  bool captured = story->preload == PRELOAD_CAPTURED;
  earshot_preset *preset = options->again ? preset_copy(options->again->engine->preset, error)
                                          : combined_preset(story, options->preset, error);
  if (!preset)
    return false;
  earshot_config config = {.library = options->library,
                           .search_paths = story->library.items,
                           .search_path_count =
                               options->library || options->files ? 0 : story->library.count,
                           .files = options->files,
                           .file_count = options->file_count,
                           .preset = preset,
                           .rate = options->rate ? options->rate : story->rate,
                           .workers = options->workers,
                           .player = story->player,
                           .seed = options->seed >= 0 ? (uint64_t)options->seed : story->seed,
                           .limits = story->limits,
                           .log = options->log,
                           .trace = options->trace};
  engine_setup setup = {.on_timeline = true,
                        .ignore_policies = story->preload == PRELOAD_ALL,
                        .keep_transients = story->preload != PRELOAD_POLICY,
                        .cache = options->cache,
                        .again = options->again ? &options->again->engine->source : NULL,
                        .landing = captured ? LAND_WHEN_TOLD : LAND_AFTER_DELAY,
                        .load_delay = story->load_delay,
                        .tap = options->tap,
                        .on_steal = options->on_steal,
                        .user = options->tap.user};
  run->engine = engine_create(&config, &setup, error);
  earshot_preset_destroy(preset);
  if (!run->engine)
    return false;
  // A capture already holds whatever the game's director did.
  return captured || (run->director = earshot_director_create(run->engine, error));
}

static bool check_track(const playback *run, const schema_reader *reader, const place *at,
                        const char *id) {
  const library *source = &run->engine->source;
  const track *entry = manifest_find(&source->files, id);
  if (!entry)
    return schema_fail(reader, at, "there is no track \"%s\"; the nearest is \"%s\"", id,
                       name_index_nearest(&source->files.by_name, id));
  return library_has_file(source, entry->path) ||
         schema_fail(reader, at, "the file of %s, %s, is missing", id, entry->path);
}

static bool check_listening(const playback *run, const schema_reader *reader, const place *at,
                            const char *name) {
  return !name || listening_named(&run->engine->mix, name) >= 0 ||
         schema_fail(reader, at, "there is no listening preset \"%s\"; the nearest is \"%s\"", name,
                     nearest_listening(&run->engine->mix, name));
}

static const material_rule *find_material(const playback *run, const schema_reader *reader,
                                          const place *at, const char *name) {
  const physical_rules *rules = &run->engine->physical;
  int index = map_find(MAP(rules->materials), name);
  if (index < 0)
    schema_error(reader, at, "there is no material \"%s\"; the nearest is \"%s\"", name,
                 map_nearest(MAP(rules->materials), name));
  return index < 0 ? NULL : &rules->materials.items[index];
}

static bool build_world(playback *run, const schema_reader *reader) {
  EACH(given, run->story->boxes) {
    const material_rule *material = find_material(
        run, reader, AT_KEY(AT_INDEX(AT_KEY(NULL, "boxes"), run->boxes.count), "material"),
        given->material);
    if (!material)
      return false;
    box *solid = LIST_ADD(&run->memory, &run->boxes);
    if (!solid)
      return fail_memory(reader->error);
    *solid = *given;
    solid->absorption = isnan(given->absorption) ? material->absorption : given->absorption;
    solid->transmission_db =
        isnan(given->transmission_db) ? material->transmission_db : given->transmission_db;
  }
  if (!run->boxes.count)
    return true;
  bool has_listener = false, overridden = false;
  EACH(step, run->story->events) {
    has_listener = has_listener || step->kind == EVENT_LISTENER;
    overridden = overridden || step->kind == EVENT_REVERB ||
                 (step->has_acoustics && !isnan(step->position[0]));
  }
  if (!has_listener || overridden)
    log_warning(&run->engine->log, "%s: %s", run->story->path,
                has_listener ? "its boxes decide the reverb and positioned sounds' acoustics, "
                               "whatever its events set"
                             : "its boxes do nothing without a listener");
  earshot_set_air(run->engine, 1);
  return (run->prober = prober_create(run->engine, boxes_raycast, &run->boxes, reader->error));
}

static bool check_event(const playback *run, const schema_reader *reader, const place *at,
                        const event *step) {
  const earshot_engine *engine = run->engine;
  const place *name = AT_KEY(at, event_key(step->kind));
  if (step->bus && bus_named(&engine->mix, step->bus) < 0)
    return schema_fail(reader, AT_KEY(at, "bus"), "there is no bus \"%s\"; the nearest is \"%s\"",
                       step->bus, nearest_bus(&engine->mix, step->bus));
  if (step->channel >= engine->rules.limits.music)
    return schema_fail(reader, AT_KEY(at, "channel"), "expected 0 to %d, found %d",
                       engine->rules.limits.music - 1, step->channel);
  EACH(material, step->materials)
    if (!find_material(run, reader, name, *material))
      return false;
  if (step->kind == EVENT_LISTENING)
    return check_listening(run, reader, name, step->id);
  // A game may really have asked for what is not there.
  if (!run->director)
    return !event_is_directed(step) ||
           schema_fail(reader, name, "a capture cannot hold the director's events");
  if (event_is_directed(step))
    return rule_set_knows(&run->director->rules, step->id) ||
           schema_fail(reader, name, "no rule is on the event \"%s\"; the nearest is \"%s\"",
                       step->id, rule_set_nearest_event(&run->director->rules, step->id));
  if (step->kind == EVENT_CUE)
    return run->story->allow_unknown || cue_find(&engine->source.sheet, step->id) ||
           schema_fail(reader, name, "there is no cue \"%s\"; the nearest is \"%s\"", step->id,
                       name_index_nearest(&engine->source.sheet.by_id, step->id));
  bool names_track =
      step->kind <= EVENT_MUSIC || (step->kind >= EVENT_LOAD && step->kind <= EVENT_LOADED);
  return !names_track || !step->id || run->story->allow_unknown ||
         check_track(run, reader, name, step->id);
}

static void load_track(void *engine, const track *entry) {
  earshot_load(engine, entry->id);
}

static bool load_what_is_reached(playback *run, earshot_error *error) {
  const rule_set *rules = &run->director->rules;
  const library *source = &run->engine->source;
  pair_list facts = {0};
  bool *used = arena_alloc(&run->memory, rules->rules.count, sizeof *used);
  if (!used)
    return fail_memory(error);
  EACH(step, run->story->events) {
    const cue *entry = step->kind == EVENT_CUE ? cue_find(&source->sheet, step->id) : NULL;
    for (size_t i = 0; entry && i < entry->pool.count; i++)
      load_track(run->engine, entry->pool.items[i].track);
    if (step->kind == EVENT_SOUND || step->kind == EVENT_MUSIC)
      earshot_load(run->engine, step->id);
    const char *raised = event_is_directed(step)        ? step->id
                         : step->kind == EVENT_LISTENER ? OUT_OF_EARSHOT_EVENT
                                                        : NULL;
    for (size_t i = 0; raised && i < rules->rules.count; i++)
      used[i] = used[i] || rule_is_on(&rules->rules.items[i], raised);
    EACH(fact, step->facts) {
      if (pairs_have(facts, fact->key, fact->value))
        continue;
      pair *added = LIST_ADD(&run->memory, &facts);
      if (!added)
        return fail_memory(error);
      *added = *fact;
    }
  }
  for (size_t i = 0; i < rules->rules.count; i++)
    if (used[i])
      rule_reach(rules, &rules->rules.items[i], source, &facts, load_track, run->engine);
  return true;
}

// A track that the scenario names outright has to be playable.
static bool check_loaded(const playback *run, const schema_reader *reader) {
  EACH(step, run->story->events) {
    const track_state *source = step->kind == EVENT_SOUND || step->kind == EVENT_MUSIC
                                    ? engine_find_track(run->engine, step->id)
                                    : NULL;
    if (source && source->residency == FAILED)
      return schema_fail(reader,
                         AT_KEY(AT_INDEX(AT_KEY(NULL, "events"), step - run->story->events.items),
                                event_key(step->kind)),
                         "%s did not load", source->entry->path);
  }
  return true;
}

bool playback_open(playback *run, const scenario *story, const playback_options *options,
                   earshot_error *error) {
  *run = (playback){.story = story, .end = NEVER, .traced = options->trace.write};
  schema_reader reader = {.file = story->path, .error = error};
  if (story->preload == PRELOAD_CAPTURED && isnan(story->duration))
    return schema_fail(&reader, NULL, "a capture needs its \"duration\"");
  if (!create_engine(run, options, error) ||
      !check_listening(run, &reader, AT_KEY(NULL, "listening"), story->listening) ||
      !check_listening(run, &(schema_reader){.file = "--listening", .error = error}, NULL,
                       options->listening))
    return false;
  EACH(step, story->events)
    if (!check_event(run, &reader, AT_INDEX(AT_KEY(NULL, "events"), step - story->events.items),
                     step))
      return false;
  if (!build_world(run, &reader))
    return false;
  run->labelled = arena_alloc(&run->memory, story->label_count, sizeof *run->labelled);
  if (!run->labelled ||
      !timeline_open(&run->line, story, run->engine->rules.rate, run->engine->seed))
    return fail_memory(error);
  if (run->director && story->preload == PRELOAD_ALL && !load_what_is_reached(run, error))
    return false;
  if (run->director)
    earshot_wait_for_loads(run->engine);
  if (run->engine->ran_out_of_memory)
    return fail_memory(error);
  for (earshot_slider i = 0; i < EARSHOT_SLIDER_COUNT; i++)
    earshot_set_slider(run->engine, i, (float)story->sliders.of[i]);
  earshot_set_listening(run->engine, options->listening ? options->listening : story->listening);
  run->listening_is_fixed = options->listening;
  if (!isnan(story->duration))
    playback_end_at(run, engine_frames(run->engine, story->duration));
  return story->allow_unknown || check_loaded(run, &reader);
}

void playback_each_input(const playback *run, void (*visit)(void *context, const char *path),
                         void *context) {
  const library *source = &run->engine->source;
  const char *documents[] = {run->story->path, run->story->preset_path, run->engine->preset->name,
                             source->files.file, source->sheet.file};
  for (size_t i = 0; i < COUNT(documents); i++)
    if (documents[i])
      visit(context, documents[i]);
  EACH(entry, source->files.tracks) {
    arena memory = {0};
    const earshot_memory_file *held;
    const char *file = library_locate(source, entry->path, &memory, &held);
    if (file)
      visit(context, file);
    arena_free(&memory);
  }
}

// Clears the path once it is found among the inputs.
static void strike_out(void *sought, const char *input) {
  const char **path = sought;
  if (*path && path_same_file(*path, input))
    *path = NULL;
}

bool playback_may_write(const playback *run, const char *path, earshot_error *error) {
  const char *sought = path;
  if (!path)
    return fail_memory(error);
  if (path_exists(path))
    playback_each_input(run, strike_out, &sought);
  return sought || fail(error, EARSHOT_ERROR_INVALID, "writing %s would replace an input", path);
}

void playback_close(playback *run) {
  earshot_prober_destroy(run->prober);
  earshot_director_destroy(run->director);
  earshot_engine_destroy(run->engine);
  timeline_close(&run->line);
  arena_free(&run->memory);
  *run = (playback){0};
}
