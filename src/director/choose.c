// One rule: the first choice that holds and matches something is carried out.
#include "cue/query.h"
#include "director/director.h"
#include "director/facts.h"
#include "director/reach.h"
#include "engine/request.h"

#include "base/text.h"
#include "engine/residency.h"

typedef struct turn {
  earshot_director *director;
  const rule *step;
  rule_state *state;
  occasion *now;
  uint64_t frame;
  const choice *option;
  // What was picked.
  const char *id;
  const track *entry;
  query_memory *query;
  double offset;
} turn;

static bool can_play(const earshot_director *director, const track *entry) {
  return entry && director->file_exists[entry - director->engine->source.files.tracks.items] &&
         engine_residency(director->engine, entry) != FAILED;
}

static size_t pick_index(turn *self, size_t count) {
  uint64_t hash = 0;
  switch (self->step->pick) {
  case PICK_ROTATE:
    return self->query->turn % count;
  case PICK_RANDOM:
    return random_next(&self->state->random) % count;
  case PICK_HASH:
    EACH(key, self->step->hash) {
      const char *value = pairs_get(self->now->facts, *key);
      hash = hash_text(hash, value ? value : "");
    }
    return hash % count;
  default:
    return 0;
  }
}

static bool pick_by_tags(turn *self) {
  arena *memory = &self->now->memory;
  pair_list query = {0};
  const char *key = self->step->name;
  EACH(tag, self->option->tags) {
    pair *filled = LIST_ADD(memory, &query);
    if (!filled || !(filled->value = fill_in(memory, tag->value, self->now->facts)))
      return false;
    filled->key = tag->key;
    if (!(key = arena_print(memory, "%s\n%s=%s", key, filled->key, filled->value)))
      return false;
  }
  LIST(const track *) matches = {0};
  EACH(entry, self->director->engine->source.files.tracks) {
    if (!rule_allows(self->step, entry) || !track_matches(entry, query.items, query.count) ||
        !can_play(self->director, entry))
      continue;
    const track **added = LIST_ADD(memory, &matches);
    if (!added)
      return false;
    *added = entry;
  }
  if (!matches.count ||
      !(self->query = name_index_intern(&self->director->queries, &self->director->memory, key,
                                        sizeof *self->query)))
    return false;
  const query_memory *before = self->query;
  bool resumes = self->step->resume_seconds > 0 && !self->option->once &&
                 before->mission == self->director->mission &&
                 can_play(self->director, before->last) && before->playhead >= 0 &&
                 (before == self->state->layer->chosen_by ||
                  self->frame - before->left_at <=
                      engine_frames(self->director->engine, self->step->resume_seconds));
  self->entry = resumes ? before->last : matches.items[pick_index(self, matches.count)];
  self->offset = resumes ? before->playhead : -1;
  return true;
}

// Sets what is to be played, or says that the choice matches nothing.
static bool pick(turn *self) {
  const library *source = &self->director->engine->source;
  const char *name = self->option->cue ? self->option->cue : self->option->track;
  if (name && !(name = fill_in(&self->now->memory, name, self->now->facts)))
    return false;
  if (self->option->cue) {
    const cue *entry = cue_find(&source->sheet, name);
    self->id = entry && entry->pool.count ? entry->id : NULL;
    return self->id;
  }
  if (name)
    self->entry = manifest_find(&source->files, name);
  if (name ? !can_play(self->director, self->entry) : !pick_by_tags(self))
    return false;
  self->id = self->entry->id;
  return true;
}

// Notes where a layer's track stands as it is left, so that it can be resumed.
static void leave_layer(turn *self, double position) {
  layer_state *layer = self->state->layer;
  if (layer->chosen_by) {
    layer->chosen_by->playhead = position;
    layer->chosen_by->left_at = self->frame;
  }
  if (self->step->play == PLAY_LAYER)
    earshot_stop(self->director->engine, layer->handle, (float)self->step->fade);
  *layer = (layer_state){0};
}

static bool stop_layer(turn *self) {
  leave_layer(self, earshot_playhead(self->director->engine, self->state->layer->handle));
  if (self->step->play == PLAY_MUSIC)
    earshot_stop_music(self->director->engine, self->step->channel, (float)self->step->fade);
  return true;
}

// Frames until the group lets this id play.
static uint64_t group_wait(const turn *self, int group) {
  const group_state *last = group >= 0 ? &self->director->groups[group] : NULL;
  if (!last || !last->id)
    return 0;
  const group_rule *spacing = &self->director->rules.groups.items[group];
  uint64_t gap = engine_frames(
      self->director->engine,
      MAX(spacing->cooldown_ms, last->id == self->id ? spacing->repeat_ms : 0) / 1000);
  return gap - MIN(gap, self->frame - last->played_at);
}

static earshot_options options_for(const turn *self, double intensity) {
  const rule *step = self->step;
  const earshot_options *given = &self->now->options;
  earshot_options options = earshot_default_options();
  options.volume = (float)(step->volume * intensity);
  options.fade = (float)step->fade;
  options.offset = (float)MAX(self->offset, 0);
  options.priority = step->priority;
  options.channel = step->channel;
  options.bus = step->bus;
  options.loop = step->play == PLAY_LAYER && !self->option->once;
  options.once = self->option->once;
  options.wait_for_load = true;
  options.owner = given->owner;
  options.has_position = given->has_position && step->play != PLAY_MUSIC;
  options.position = given->position;
  options.reason =
      arena_print(&self->now->memory, "%s%srule %s choice %td", given->reason ? given->reason : "",
                  given->reason ? " " : "", step->name, self->option - step->choose.items + 1);
  return options;
}

static bool play(turn *self) {
  earshot_engine *engine = self->director->engine;
  const rule *step = self->step;
  layer_state *layer = self->state->layer;
  const char *fact = step->intensity ? pairs_get(self->now->facts, step->intensity) : NULL;
  double intensity = fact ? text_to_number(fact) : 1;
  if (!(intensity >= step->stop_below))
    return stop_layer(self);
  earshot_options options = options_for(self, clamp(intensity, 0, 1));
  if (step->play == PLAY_LAYER && layer->id == self->id &&
      earshot_is_playing(engine, layer->handle)) {
    earshot_set_volume(engine, layer->handle, options.volume, options.fade);
    return true;
  }
  int group = rule_group(&self->director->rules, step, self->now->event);
  uint64_t wait = options.owner && options.owner != engine->player ? 0 : group_wait(self, group);
  if (wait) {
    engine_refuse(engine, self->id,
                  &(earshot_trace_entry){.outcome = EARSHOT_CUE_COOLDOWN,
                                         .cooldown_left = (double)wait / engine->rules.rate,
                                         .file = self->now->file,
                                         .line = self->now->line,
                                         .reason = options.reason});
    return false;
  }
  double left_at = earshot_playhead(engine, layer->handle);
  earshot_kind kind = self->option->cue          ? EARSHOT_CUE
                      : step->play == PLAY_MUSIC ? EARSHOT_MUSIC
                                                 : EARSHOT_SOUND;
  earshot_result result =
      engine_request(engine, kind, self->id, &options, self->now->file, self->now->line);
  const char **distant =
      silenced_by_distance(result) ? LIST_ADD(&self->now->memory, &self->now->distant_cues) : NULL;
  if (distant)
    *distant = self->id;
  earshot_handle handle = result.handle;
  if (!handle)
    return false;
  if (group >= 0)
    self->director->groups[group] = (group_state){self->frame, self->id};
  if (step->play != PLAY_SOUND) {
    leave_layer(self, left_at);
    *layer = (layer_state){self->id, handle, self->query, step};
  }
  if (self->query)
    *self->query = (query_memory){.turn = self->query->turn + (self->offset < 0),
                                  .last = self->entry,
                                  .mission = self->director->mission};
  return true;
}

static bool set_facts(turn *self) {
  pair_list facts = {0};
  arena *memory = &self->now->memory;
  EACH(fact, self->option->set) {
    pair *added = LIST_ADD(memory, &facts);
    if (!added || !(added->value = fill_in(memory, fact->value, self->now->facts)))
      return false;
    added->key = fact->key;
  }
  EACH(fact, self->now->facts) {
    pair *added = LIST_ADD(memory, &facts);
    if (added)
      *added = *fact;
  }
  self->now->facts = facts;
  return true;
}

// Whether this event makes enough of them within the window, which then starts again.
static bool count_is_reached(const turn *self) {
  rule_state *state = self->state;
  uint64_t count = (uint64_t)self->step->count;
  state->times[state->counted++ % count] = self->frame;
  if (state->counted < count ||
      self->frame - state->times[state->counted % count] >
          engine_frames(self->director->engine, self->step->within_seconds))
    return false;
  state->counted = 0;
  return true;
}

static void warn_of_no_match(const turn *self) {
  char facts[400] = "";
  text_buffer text = {facts, sizeof facts, 0};
  // Only a key's first value counts.
  EACH(fact, self->now->facts) {
    const pair *first = self->now->facts.items;
    while (strcmp(first->key, fact->key) != 0)
      first++;
    if (first == fact)
      text_append(&text, "%s%s=%s", text.length ? ", " : "", fact->key, fact->value);
  }
  log_warning(&self->director->engine->log,
              "the rule %s matches nothing in the library for the event %s (%s)", self->step->name,
              self->now->event, facts);
  self->state->warned = true;
}

bool rule_run(earshot_director *director, const rule *step, occasion *now) {
  turn base = {.director = director,
               .step = step,
               .state = &director->states[step - director->rules.rules.items],
               .now = now,
               .frame = earshot_now(director->engine),
               .offset = -1};
  const rule *holder = base.state->layer->started_by;
  if ((step->after && (!holder || strcmp(holder->name, step->after) != 0)) ||
      !conditions_hold(&step->only, step->words_in, now->facts) || !count_is_reached(&base))
    return false;
  bool sought = false;
  EACH(option, step->choose) {
    turn self = base;
    self.option = option;
    if (!conditions_hold(&option->only, step->words_in, now->facts))
      continue;
    if (option->stop)
      return stop_layer(&self);
    if (option->set.count && set_facts(&self))
      return false;
    if (!option->set.count && pick(&self))
      return play(&self);
    sought = sought || !option->set.count;
  }
  if (sought && !step->optional && !base.state->warned)
    warn_of_no_match(&base);
  return false;
}
