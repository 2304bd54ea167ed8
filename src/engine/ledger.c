// Handles, slots and who holds them.
#include "engine/ledger.h"

#include "engine/request.h"
#include "engine/residency.h"
#include "engine/tally.h"

#define GENERATION ((earshot_handle)1 << 32)

static void free_slot(voice_ledger *ledger, uint32_t slot) {
  ledger->free_slots[slot / 64] |= (uint64_t)1 << slot % 64;
}

static uint32_t take_slot(voice_ledger *ledger) {
  uint32_t word = 0;
  while (!ledger->free_slots[word])
    word++;
  uint32_t slot = word * 64 + (uint32_t)__builtin_ctzll(ledger->free_slots[word]);
  ledger->free_slots[word] &= ledger->free_slots[word] - 1;
  ledger->playing.count = MAX(ledger->playing.count, (size_t)slot + 1);
  return slot;
}

static bool has_free_slot(voice_ledger *ledger, uint64_t now) {
  for (; ledger->resting_count && ledger->resting[ledger->first_resting].until <= now;
       ledger->resting_count--) {
    free_slot(ledger, ledger->resting[ledger->first_resting].slot);
    ledger->first_resting = (ledger->first_resting + 1) % ledger->slot_count;
  }
  return ledger->voiced_count + ledger->resting_count < ledger->slot_count;
}

bool ledger_create(earshot_engine *engine) {
  voice_ledger *ledger = &engine->ledger;
  size_t voices = (size_t)engine->rules.limits.voices +
                  (size_t)category_cap(&engine->rules.limits, CATEGORY_MUSIC);
  EACH(entry, engine->source.files.tracks)
    voices += entry->pinned;
  // Twice as many slots, so that every voice can be fading while another takes its place.
  ledger->slot_count = 2 * voices;
  ledger->voiced = arena_alloc(&engine->memory, ledger->slot_count, sizeof(instance *));
  ledger->playing.members = ledger->ranks =
      arena_alloc(&engine->memory, ledger->slot_count, sizeof *ledger->ranks);
  ledger->resting = arena_alloc(&engine->memory, ledger->slot_count, sizeof *ledger->resting);
  ledger->free_slots =
      arena_alloc(&engine->memory, ledger->slot_count / 64 + 1, sizeof *ledger->free_slots);
  ledger->due = NEVER;
  for (uint32_t slot = 0; ledger->free_slots && slot < ledger->slot_count; slot++)
    free_slot(ledger, slot);
  return ledger->voiced && ledger->ranks && ledger->resting && ledger->free_slots;
}

static bool make_instance(earshot_engine *engine) {
  voice_ledger *ledger = &engine->ledger;
  instance *sound = arena_alloc(&engine->memory, 1, sizeof *sound);
  // Any instance may lose its voice, so these lists always have room for all.
  size_t unvoiced = ledger->unvoiced.count;
  ledger->unvoiced.count = ledger->scratch.count = ledger->all.count;
  bool room = sound && list_make_room(&engine->memory, &ledger->unvoiced, sizeof(instance *)) &&
              list_make_room(&engine->memory, &ledger->scratch, sizeof(instance *));
  ledger->unvoiced.count = unvoiced;
  instance **added = room ? LIST_ADD(&engine->memory, &ledger->all) : NULL;
  if (!added)
    return false;
  sound->handle = ledger->all.count;
  *added = ledger->free = sound;
  return true;
}

static void list_unvoiced(voice_ledger *ledger, instance *sound, phase state) {
  sound->phase = state;
  sound->position = (uint32_t)ledger->unvoiced.count;
  ledger->unvoiced.items[ledger->unvoiced.count++] = sound;
}

static void unlist_unvoiced(voice_ledger *ledger, const instance *sound) {
  instance *last = ledger->unvoiced.items[--ledger->unvoiced.count];
  last->position = sound->position;
  ledger->unvoiced.items[last->position] = last;
}

instance *ledger_add(earshot_engine *engine, phase state) {
  voice_ledger *ledger = &engine->ledger;
  if (!ledger->free && !make_instance(engine))
    return NULL;
  instance *sound = ledger->free;
  ledger->free = sound->next_free;
  *sound = (instance){.handle = sound->handle + GENERATION, .ends = NEVER, .due = NEVER};
  list_unvoiced(ledger, sound, state);
  return sound;
}

instance *ledger_find(const earshot_engine *engine, earshot_handle handle) {
  size_t index = (size_t)(handle % GENERATION) - 1;
  instance *sound = index < engine->ledger.all.count ? engine->ledger.all.items[index] : NULL;
  return sound && sound->handle == handle && sound->phase != PHASE_FREE ? sound : NULL;
}

static void count_voice(voice_ledger *ledger, const instance *sound, int change) {
  ledger->playing.total += counts_in_total(&sound->rank) ? change : 0;
  if (sound->rank.reserved)
    sound->asked.track->reservation_taken = change > 0;
  else
    ledger->playing.in_category[sound->rank.category] += change;
  ledger->voiced_count += (size_t)change;
}

void ledger_unvoice(earshot_engine *engine, instance *sound) {
  voice_ledger *ledger = &engine->ledger;
  bool sounding = sound->ends > engine->now, heard = sound->voiced_at < engine->now;
  if (sounding)
    engine_send(engine, (mix_command){.kind = COMMAND_STOP,
                                      .slot = sound->slot,
                                      .frames = heard ? engine->stop_frames : 0});
  if (sounding && heard)
    ledger->resting[(ledger->first_resting + ledger->resting_count++) % ledger->slot_count] =
        (resting_slot){sound->slot, engine->now + engine->stop_frames};
  else
    free_slot(ledger, sound->slot);
  if (!sound->loops || sound->leaving)
    ledger->last_end = MAX(ledger->last_end, MIN(sound->ends, engine->now + engine->stop_frames));
  ledger->voiced[sound->slot] = NULL;
  ledger->ranks[sound->slot].reserved = true;
  while (ledger->playing.count && !ledger->voiced[ledger->playing.count - 1])
    ledger->playing.count--;
  count_voice(ledger, sound, -1);
  ledger->unsettled |= ledger->unvoiced.count > 0;
  sound->due = NEVER;
  list_unvoiced(ledger, sound, PHASE_VIRTUAL);
}

void ledger_remove(earshot_engine *engine, instance *sound) {
  voice_ledger *ledger = &engine->ledger;
  if (sound->phase == PHASE_VOICED)
    ledger_unvoice(engine, sound);
  unlist_unvoiced(ledger, sound);
  if (sound->phase != PHASE_PENDING) {
    sound->asked.track->instances -= !sound->leaving;
    track_unuse(engine, sound->asked.track);
  }
  sound->phase = PHASE_FREE;
  sound->next_free = ledger->free;
  ledger->free = sound;
}

admission ledger_admit(earshot_engine *engine, contender *rank, const track_state *source,
                       bool equals_steal) {
  voice_ledger *ledger = &engine->ledger;
  rank->reserved = source->entry->pinned && !source->reservation_taken;
  admission verdict = admit(&ledger->playing, &engine->rules.limits, rank, equals_steal);
  if (verdict.outcome != EARSHOT_ACCEPTED)
    return verdict;
  // Every spare slot can be busy fading out, after more steals in a few milliseconds than there are
  // voices.
  bool frees_one = verdict.rival >= 0 && ledger->voiced[verdict.rival]->voiced_at == engine->now;
  if (!has_free_slot(ledger, engine->now) && !frees_one)
    return (admission){EARSHOT_GLOBAL_PRIORITY, -1};
  return engine_queue_is_full(engine) || !queue_reserve(&engine->mixer->queue, 3)
             ? (admission){EARSHOT_QUEUE_FULL, -1}
             : verdict;
}

static void evict(earshot_engine *engine, instance *victim, const instance *thief) {
  if (!victim->leaving)
    tally_steal(engine, victim->asked.tally, victim->handle, thief->asked.tally->id);
  if (victim->loops && !victim->leaving)
    ledger_unvoice(engine, victim);
  else
    ledger_remove(engine, victim);
}

static ramp opening_fade(const earshot_engine *engine, const instance *sound) {
  float seconds = sound->asked.options.fade;
  bool mid_sound = sound->head.position > 0 || sound->clip->starts_mid_sound;
  if (sound->began < engine->now)
    seconds = (float)engine->rules.return_fade_ms / 1000;
  uint32_t frames = fade_frames(engine, seconds, mid_sound ? engine->stop_frames : 0);
  return (ramp){frames ? 0 : 1, 1, frames};
}

void ledger_voice(earshot_engine *engine, instance *sound, admission granted) {
  voice_ledger *ledger = &engine->ledger;
  if (granted.rival >= 0)
    evict(engine, ledger->voiced[granted.rival], sound);
  unlist_unvoiced(ledger, sound);
  sound->phase = PHASE_VOICED;
  sound->voiced_at = engine->now;
  sound->slot = take_slot(ledger);
  ledger->ranks[sound->slot] = sound->rank;
  ledger->voiced[sound->slot] = sound;
  count_voice(ledger, sound, 1);
  instance_catch_up(engine, sound);
  voice start = {
      .clip = sound->clip,
      .head = sound->head,
      .volume = sound->volume,
      .fade = opening_fade(engine, sound),
      .side = {{sound->sides[0], sound->sides[0], 0}, {sound->sides[1], sound->sides[1], 0}},
      .duck = bus_duck(&engine->mix.buses.items[sound->asked.bus], sound->rank.priority),
      .bus = (uint8_t)sound->asked.bus,
      .loops = sound->loops,
      .equal_power = sound->asked.kind == EARSHOT_MUSIC,
      .tag = sound->handle};
  start.muffle.value = start.muffle.target = sound->muffle = instance_muffle(engine, sound);
  start.send.value = start.send.target = sound->send = sound->acoustics.send;
  start.in_room = sound->muffle > 0 || sound->send > 0;
  sound->probed = false;
  if (engine->on_new_voice && (sound->spatial || sound->loops))
    sem_post(engine->on_new_voice);
  engine_send(engine, (mix_command){.kind = COMMAND_START, .slot = sound->slot, .start = start});
  ledger_plan_ahead(engine, sound);
}

void ledger_stop(earshot_engine *engine, instance *sound, float seconds) {

  uint32_t frames = fade_frames(engine, seconds, engine->stop_frames);
  if (sound->phase == PHASE_PENDING) {
    request_abandon(engine, sound);
  } else if (sound->phase != PHASE_VOICED || frames == engine->stop_frames) {
    ledger_remove(engine, sound);
  } else if (engine->now + frames < sound->fade_ends || !sound->leaving) {
    engine_send(engine, (mix_command){.kind = COMMAND_STOP, .slot = sound->slot, .frames = frames});
    sound->asked.track->instances -= !sound->leaving;
    sound->leaving = true;
    sound->fade_ends = engine->now + frames;
    engine->ledger.ranks[sound->slot].priority = sound->rank.priority = -1;
    engine->ledger.unsettled |= engine->ledger.unvoiced.count > 0;
    ledger_plan_ahead(engine, sound);
  }
}

static bool is_on_channel(const instance *sound, int channel) {
  return sound->asked.kind == EARSHOT_MUSIC && sound->asked.options.channel == channel;
}

static void stop_if_selected(earshot_engine *engine, instance *sound, const selection *which,
                             float seconds) {
  if (!sound || sound == which->except ||
      (which->track && (sound->asked.track != which->track || sound->leaving)) ||
      (which->music && !is_on_channel(sound, which->channel)) ||
      (which->only_held && sound->phase != PHASE_HELD))
    return;
  ledger_stop(engine, sound, seconds);
}

void ledger_stop_all(earshot_engine *engine, selection which, float seconds) {
  voice_ledger *ledger = &engine->ledger;
  for (size_t i = ledger->unvoiced.count; i-- > 0;)
    stop_if_selected(engine, ledger->unvoiced.items[i], &which, seconds);
  for (size_t slot = 0; slot < ledger->playing.count; slot++)
    stop_if_selected(engine, ledger->voiced[slot], &which, seconds);
}

uint64_t ledger_last_read(const earshot_engine *engine, const pcm *clip) {
  uint64_t last = engine->now;
  for (size_t slot = 0; slot < engine->ledger.playing.count; slot++)
    if (engine->ledger.voiced[slot] && engine->ledger.voiced[slot]->clip == clip)
      last = MAX(last, engine->ledger.voiced[slot]->ends);
  return last + engine->stop_frames;
}

instance *ledger_find_music(const earshot_engine *engine, int channel, const track_state *source) {
  EACH(each, engine->ledger.all)
    if ((*each)->phase != PHASE_FREE && !(*each)->leaving && is_on_channel(*each, channel) &&
        (*each)->asked.track == source)
      return *each;
  return NULL;
}
