#include "review/audibility.h"

#include <stdlib.h>

// Beyond this either way, a band's ratio says nothing more.
#define WIDEST_RATIO 1e6F

enum { MASKERS_KEPT = 8 };

// What has been gathered about one sound, over its bands and its life.
typedef struct evidence {
  double weight, weighted_db;
  struct {
    uint32_t cue; // one more than its index, and 0 for the threshold of hearing
    float share;
  } maskers[MASKERS_KEPT];
} evidence;

typedef struct source {
  size_t record;
  band_powers powers, excitation;
} source;

typedef struct crowd_member {
  band_powers excitation;
  bool present;
} crowd_member;

struct audibility {
  history *past;
  hearing model;
  spectrometer meter;
  uint64_t hop_blocks, blocks;
  arena memory;
  LIST(voice) fresh; // started since the last look; each holds its clip
  LIST(source) sources;
  LIST(crowd_member) cues; // the excitation of each cue's sounds together
  LIST(uint32_t) present;
  LIST(evidence *) by_record;
  bool out_of_memory;
};

audibility *audibility_open(history *past, int rate, double full_scale_spl, earshot_error *error) {
  audibility *ears = calloc(1, sizeof *ears);
  if (!ears) {
    (void)fail_memory(error);
    return NULL;
  }
  ears->past = past;
  hearing_init(&ears->model, full_scale_spl);
  bool opened = spectrometer_open(&ears->meter, &ears->model, rate, error);
  ears->hop_blocks = MAX(ears->meter.transform.size / 2 / BLOCK, (size_t)1);
  if (opened)
    return ears;
  audibility_close(ears);
  return NULL;
}

void audibility_start(audibility *ears, const voice *started) {
  voice *kept = LIST_ADD(&ears->memory, &ears->fresh);
  ears->out_of_memory |= !kept;
  if (kept)
    *kept = *started;
  if (kept)
    pcm_hold(kept->clip);
}

static source *add_source(audibility *ears, uint64_t tag, int bus) {
  const request_record *record = history_find(ears->past, tag);
  source *added = record ? LIST_ADD(&ears->memory, &ears->sources) : NULL;
  if (!added)
    return NULL;
  added->record = (size_t)(record - ears->past->records);
  ears->past->cues.items[record->cue->index]->bus = bus;
  bool room = LIST_EXTEND(&ears->memory, &ears->by_record, added->record + 1) &&
              LIST_EXTEND(&ears->memory, &ears->cues, ears->past->cues.count) &&
              LIST_EXTEND(&ears->memory, &ears->present, ears->past->cues.count);
  evidence **found = room ? &ears->by_record.items[added->record] : NULL;
  if (found && (*found || (*found = arena_alloc(&ears->memory, 1, sizeof **found))))
    return added;
  ears->out_of_memory = true;
  ears->sources.count--;
  return NULL;
}

static void add_voice(audibility *ears, const mixer *state, const voice *playing) {
  source *added = add_source(ears, playing->tag, playing->bus);
  if (added)
    voice_powers(&ears->meter, playing, state->buses[playing->bus].gain * state->output_gain,
                 &added->powers);
}

// A sound so short that it came and went between two looks is taken whole.
static void add_fleeting_voices(audibility *ears, const mixer *state) {
  EACH(started, ears->fresh) {
    const request_record *record = history_find(ears->past, started->tag);
    size_t index = record ? (size_t)(record - ears->past->records) : 0;
    bool seen = index < ears->by_record.count && ears->by_record.items[index];
    if (record && !seen && !started->loops && !record->thief &&
        started->clip->frames < ears->meter.transform.size) {
      started->head.position = (uint64_t)started->clip->frames << 31;
      add_voice(ears, state, started);
    }
    pcm_release(started->clip);
  }
  ears->fresh.count = 0;
}

static void gather(audibility *ears, const mixer *state) {
  ears->sources.count = 0;
  for (uint32_t i = 0; i < state->active_count; i++)
    add_voice(ears, state, &state->slots[state->active[i]].voice);
  add_fleeting_voices(ears, state);
  const contact_pool *pool = &state->contacts;
  for (uint32_t i = 0; i < pool->active_count; i++) {
    const ringing_body *body = &pool->bodies[pool->active[i]];
    source *added = add_source(ears, body->tag, pool->bus);
    if (added)
      body_powers(&ears->model, body,
                  pool->volume.value * state->buses[pool->bus].gain * state->output_gain,
                  &added->powers);
  }
}

// Keeps the few maskers with the largest shares.
static void blame(evidence *found, uint32_t cue, float share) {
  size_t slot = 0;
  for (size_t i = 0; i < MASKERS_KEPT; i++) {
    if (found->maskers[i].cue == cue && found->maskers[i].share > 0) {
      found->maskers[i].share += share;
      return;
    }
    slot = found->maskers[i].share < found->maskers[slot].share ? i : slot;
  }
  if (share <= found->maskers[slot].share)
    return;
  found->maskers[slot].cue = cue;
  found->maskers[slot].share = share;
}

static float band_dot(const band_powers *a, const band_powers *b) {
  float sums[BANDS], total = 0;
  for (int band = 0; band < BANDS; band++)
    sums[band] = a->ear[0][band] * b->ear[0][band] + a->ear[1][band] * b->ear[1][band];
  for (int band = 0; band < BANDS / 3; band++)
    total += sums[band] + sums[band + BANDS / 3] + sums[band + 2 * BANDS / 3];
  return total;
}

// In each band the better ear counts, as much as the sound has power there.
static void judge(audibility *ears, const source *sound, double total[2][BANDS],
                  size_t present_count) {
  evidence *found = ears->by_record.items[sound->record];
  band_powers per_masking = {0};
  float in_quiet = 0;
  for (int band = 0; band < BANDS; band++) {
    float weight = (sound->powers.ear[0][band] + sound->powers.ear[1][band]) *
                   ears->model.sensitivity[band],
          rest[2];
    if (weight <= 0)
      continue;
    for (int ear = 0; ear < 2; ear++)
      rest[ear] = (float)MAX(total[ear][band] - sound->excitation.ear[ear][band], 0) +
                  ears->model.threshold[band];
    int better =
        sound->excitation.ear[1][band] / rest[1] > sound->excitation.ear[0][band] / rest[0];
    found->weight += weight;
    found->weighted_db += weight * 10 *
                          log10f((float)clamp(sound->excitation.ear[better][band] / rest[better],
                                              1 / WIDEST_RATIO, WIDEST_RATIO));
    per_masking.ear[better][band] = weight / rest[better];
    in_quiet += per_masking.ear[better][band] * ears->model.threshold[band];
  }
  blame(found, 0, in_quiet);
  size_t own = ears->past->records[sound->record].cue->index;
  for (size_t i = 0; i < present_count; i++) {
    uint32_t cue = ears->present.items[i];
    band_powers others = ears->cues.items[cue].excitation;
    for (int n = 0; cue == own && n < 2 * BANDS; n++)
      others.ear[n / BANDS][n % BANDS] -= sound->excitation.ear[n / BANDS][n % BANDS];
    blame(found, cue + 1, band_dot(&per_masking, &others));
  }
}

void audibility_block(audibility *ears, const mixer *state) {
  if (ears->blocks++ % ears->hop_blocks)
    return;
  gather(ears, state);
  double total[2][BANDS] = {0};
  size_t present_count = 0;
  EACH(sound, ears->sources) {
    hearing_excite(&ears->model, &sound->powers, &sound->excitation);
    size_t cue = ears->past->records[sound->record].cue->index;
    crowd_member *member = &ears->cues.items[cue];
    if (!member->present)
      ears->present.items[present_count++] = (uint32_t)cue;
    member->present = true;
    for (int ear = 0; ear < 2; ear++) {
      for (int band = 0; band < BANDS; band++) {
        member->excitation.ear[ear][band] += sound->excitation.ear[ear][band];
        total[ear][band] += sound->excitation.ear[ear][band];
      }
    }
  }
  EACH(sound, ears->sources)
    judge(ears, sound, total, present_count);
  for (size_t i = 0; i < present_count; i++)
    ears->cues.items[ears->present.items[i]] = (crowd_member){0};
}

static void conclude(const history *past, const evidence *found, request_record *record) {
  record->margin_db =
      found && found->weight > 0 ? (float)(found->weighted_db / found->weight) : -INFINITY;
  size_t main = 0;
  for (size_t i = 1; found && i < MASKERS_KEPT; i++)
    main = found->maskers[i].share > found->maskers[main].share ? i : main;
  record->masker =
      found && found->maskers[main].cue ? past->cues.items[found->maskers[main].cue - 1] : NULL;
  record->masker_bus = record->masker ? record->masker->bus : -1;
}

bool audibility_close(audibility *ears) {
  if (!ears)
    return true;
  history *past = ears->past;
  for (request_record *record = past->records; record < past->records + past->count; record++) {
    if (record->outcome != EARSHOT_ACCEPTED)
      continue;
    size_t first = (size_t)(history_find(past, record->handle) - past->records);
    conclude(past, first < ears->by_record.count ? ears->by_record.items[first] : NULL, record);
  }
  EACH(started, ears->fresh)
    pcm_release(started->clip);
  bool complete = !ears->out_of_memory;
  spectrometer_close(&ears->meter);
  arena_free(&ears->memory);
  free(ears);
  return complete;
}
