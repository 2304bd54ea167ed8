// The mix is looked at through overlapping windows. One reaches to both sides of its moment, so it
// is judged only once the sounds that start soon after are known; else an attack would count for
// more or less by where it fell between two looks.
#include "review/audibility.h"

#include <stdlib.h>

// Beyond this either way, a band's ratio says nothing more.
#define WIDEST_RATIO 1e6F

// A window reaches over at most this many other looks on each side.
enum { LONGEST_REACH = 3, OPEN_LOOKS = 2 * LONGEST_REACH + 1 };

typedef struct source {
  size_t record;
  int bus;
  band_powers powers, excitation;
} source;

typedef LIST(source) source_list;

typedef struct newcomer {
  voice start; // holds its clip
  uint64_t frame;
} newcomer;

// The sounds of one cue on one bus, together.
typedef struct crowd_member {
  masker who;
  band_powers excitation;
} crowd_member;

struct audibility {
  case_file *file;
  hearing model;
  spectrometer meter;
  const mixer *state;
  int64_t hop, reach, look; // look N is centred on frame N x hop; `look` is the latest
  arena memory;
  source_list looks[OPEN_LOOKS];
  LIST(newcomer) newcomers; // since the last look
  LIST(crowd_member) crowd;
  bool out_of_memory;
};

audibility *audibility_open(case_file *file, int rate, double full_scale_spl,
                            earshot_error *error) {
  audibility *ears = calloc(1, sizeof *ears);
  if (!ears) {
    (void)fail_memory(error);
    return NULL;
  }
  ears->file = file;
  hearing_init(&ears->model, full_scale_spl);
  bool opened = spectrometer_open(&ears->meter, &ears->model, rate, error);
  int64_t size = (int64_t)ears->meter.transform.size;
  ears->hop = MAX(ears->meter.hop, BLOCK);
  ears->reach = MIN(size / 2 / (ears->hop + 1) + 1, LONGEST_REACH);
  if (opened)
    return ears;
  audibility_close(ears);
  return NULL;
}

void audibility_start(audibility *ears, const voice *started, uint64_t frame) {
  newcomer *kept = LIST_ADD(&ears->memory, &ears->newcomers);
  ears->out_of_memory |= !kept;
  if (!kept)
    return;
  *kept = (newcomer){*started, frame};
  // It is taken at one level, which must not be the silence that a fade starts from.
  ramp_advance(&kept->start.fade, BLOCK);
  pcm_hold(kept->start.clip);
}

static source_list *sources_of(audibility *ears, int64_t look) {
  return &ears->looks[(look + OPEN_LOOKS) % OPEN_LOOKS];
}

static source *add_source(audibility *ears, int64_t look, uint64_t tag, int bus) {
  const request_record *record = history_find(ears->file->past, tag);
  if (!record)
    return NULL;
  source *added = LIST_ADD(&ears->memory, sources_of(ears, look));
  ears->out_of_memory |= !added;
  if (added) {
    added->record = (size_t)(record - ears->file->past->records);
    added->bus = bus;
  }
  return added;
}

// Adds a voice, as it stood on `frame`, to the looks from `first` to `last`.
static void add_voice(audibility *ears, const voice *playing, uint64_t frame, int64_t first,
                      int64_t last) {
  float gain = ears->state->buses[playing->bus].gain * ears->state->output_gain;
  for (int64_t look = first; look <= last; look++) {
    source *added = add_source(ears, look, playing->tag, playing->bus);
    if (added)
      voice_powers(&ears->meter, playing, look * ears->hop - (int64_t)frame, gain, &added->powers);
  }
}

static void add_what_is_playing(audibility *ears) {
  const mixer *state = ears->state;
  for (uint32_t i = 0; i < state->active_count; i++) {
    const voice *playing = &state->slots[state->active[i]].voice;
    bool ends = !playing->loops &&
                playhead_frames_left(&playing->head, playing->clip) <= (uint64_t)ears->hop;
    add_voice(ears, playing, state->frame, ears->look, ears->look + (ends ? ears->reach : 0));
  }
  const contact_pool *pool = &state->contacts;
  for (uint32_t i = 0; i < pool->active_count; i++) {
    const ringing_body *body = &pool->bodies[pool->active[i]];
    source *added = add_source(ears, ears->look, body->tag, pool->bus);
    if (added)
      body_powers(&ears->model, body,
                  pool->volume.value * state->buses[pool->bus].gain * state->output_gain,
                  &added->powers);
  }
}

static bool is_playing(const mixer *state, uint64_t tag) {
  for (uint32_t i = state->active_count; i-- > 0;)
    if (state->slots[state->active[i]].voice.tag == tag)
      return true;
  return false;
}

// Each goes into the looks before it, and into those after it if it is over already.
static void add_newcomers(audibility *ears) {
  EACH(each, ears->newcomers) {
    add_voice(ears, &each->start, each->frame, ears->look - ears->reach,
              ears->look + (is_playing(ears->state, each->start.tag) ? -1 : ears->reach));
    pcm_release(each->start.clip);
  }
  ears->newcomers.count = 0;
}

static float band_dot(const band_powers *a, const band_powers *b) {
  float sums[BANDS], total = 0;
  for (int band = 0; band < BANDS; band++)
    sums[band] = a->ear[0][band] * b->ear[0][band] + a->ear[1][band] * b->ear[1][band];
  for (int band = 0; band < BANDS / 3; band++)
    total += sums[band] + sums[band + BANDS / 3] + sums[band + 2 * BANDS / 3];
  return total;
}

static bool is_one_of(const audibility *ears, const source *sound, const crowd_member *member) {
  return member->who.cue == ears->file->past->records[sound->record].cue &&
         member->who.bus == sound->bus;
}

static void blame_crowd(const audibility *ears, const source *sound, const band_powers *per_masking,
                        evidence *found) {
  EACH(member, ears->crowd) {
    crowd_member others = *member;
    for (int n = 0; is_one_of(ears, sound, member) && n < 2 * BANDS; n++)
      others.excitation.ear[n / BANDS][n % BANDS] -= sound->excitation.ear[n / BANDS][n % BANDS];
    others.who.share = band_dot(per_masking, &others.excitation);
    evidence_blame(found, others.who);
  }
}

// In each band the better ear counts, as much as the sound has power there.
static void judge(audibility *ears, const source *sound, double total[2][BANDS], uint64_t frame) {
  band_powers per_masking = {0};
  double weights = 0, weighted_db = 0;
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
    weights += weight;
    weighted_db += weight * 10 *
                   log10f((float)clamp(sound->excitation.ear[better][band] / rest[better],
                                       1 / WIDEST_RATIO, WIDEST_RATIO));
    per_masking.ear[better][band] = weight / rest[better];
    in_quiet += per_masking.ear[better][band] * ears->model.threshold[band];
  }
  evidence *found = evidence_for(ears->file, sound->record);
  ears->out_of_memory |= !found || !evidence_open_windows(ears->file, sound->record, frame);
  for (; found; found = found->next) {
    if (!evidence_covers(found, frame))
      continue;
    found->weight += weights;
    found->weighted_db += weighted_db;
    found->frames += (uint64_t)ears->hop;
    evidence_blame(found, (masker){.share = in_quiet});
    blame_crowd(ears, sound, &per_masking, found);
  }
}

static crowd_member *crowd_member_for(audibility *ears, const source *sound) {
  EACH(member, ears->crowd)
    if (is_one_of(ears, sound, member))
      return member;
  crowd_member *added = LIST_ADD(&ears->memory, &ears->crowd);
  ears->out_of_memory |= !added;
  if (added)
    *added = (crowd_member){.who = {ears->file->past->records[sound->record].cue, sound->bus, 0}};
  return added;
}

static void judge_look(audibility *ears, int64_t look) {
  source_list *sources = sources_of(ears, look);
  double total[2][BANDS] = {0};
  EACH(sound, *sources) {
    hearing_excite(&ears->model, &sound->powers, &sound->excitation);
    crowd_member *member = crowd_member_for(ears, sound);
    for (int ear = 0; member && ear < 2; ear++) {
      for (int band = 0; band < BANDS; band++) {
        member->excitation.ear[ear][band] += sound->excitation.ear[ear][band];
        total[ear][band] += sound->excitation.ear[ear][band];
      }
    }
  }
  EACH(sound, *sources)
    judge(ears, sound, total, (uint64_t)(MAX(look, 0) * ears->hop));
  sources->count = ears->crowd.count = 0;
}

static void take_look(audibility *ears) {
  ears->look++;
  add_what_is_playing(ears);
  add_newcomers(ears);
  judge_look(ears, ears->look - ears->reach);
}

void audibility_block(audibility *ears, const mixer *state) {
  ears->state = state;
  if (state->frame % (uint64_t)ears->hop == 0)
    take_look(ears);
}

bool audibility_close(audibility *ears) {
  if (!ears)
    return true;
  if (ears->newcomers.count)
    take_look(ears);
  for (int64_t look = ears->look - ears->reach + 1; look <= ears->look; look++)
    judge_look(ears, look);
  bool complete = !ears->out_of_memory;
  spectrometer_close(&ears->meter);
  arena_free(&ears->memory);
  free(ears);
  return complete;
}
