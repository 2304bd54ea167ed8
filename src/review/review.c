#include "review/review.h"

#include <stdlib.h>

enum { LONGEST_REPORT_SECONDS = 3600 };

static bool add_gauge(review *self, int bus, uint64_t from, uint64_t to, earshot_error *error) {
  gauge *added = LIST_ADD(&self->memory, &self->gauges);
  if (added)
    *added = (gauge){.bus = bus, .from = from, .to = to};
  return added || fail_memory(error);
}

static bool too_long_for_a_report(earshot_error *error) {
  return fail(error, EARSHOT_ERROR_INVALID, "a report holds at most %d s of audio",
              LONGEST_REPORT_SECONDS);
}

static bool opened(void *user, playback *run, earshot_error *error) {
  review *self = user;
  const earshot_engine *engine = run->engine;
  if (self->options.for_report && run->story->duration > LONGEST_REPORT_SECONDS)
    return too_long_for_a_report(error);
  if (!review_rules_read(engine->preset, &self->rules, &self->memory, error) ||
      !expectations_link(self->expectations, run, &self->rules, error) ||
      (self->options.report && !playback_may_write(run, self->options.report, error)) ||
      !clip_reset(&self->audio, 2, engine->rules.rate, error) ||
      !clip_reset(&self->piece, 2, engine->rules.rate, error) ||
      !clip_reserve(&self->piece, BLOCK, error))
    return false;
  for (size_t bus = 0; self->options.bus_levels && bus < engine->mix.buses.count; bus++)
    if (!add_gauge(self, (int)bus, 0, NO_END, error))
      return false;
  EACH(hope, self->expectations) {
    // The render measures the whole mix anyway.
    bool needs_gauge =
        self->options.judges && expects_levels(hope) && (hope->bus || has_window(hope));
    hope->gauge = needs_gauge ? self->gauges.count : SIZE_MAX;
    if (needs_gauge && !add_gauge(self, hope->bus_index, hope->from_frame, hope->to_frame, error))
      return false;
  }
  self->margins =
      (case_file){.past = &self->past, .expectations = self->expectations, .memory = &self->memory};
  return !self->options.margins ||
         (self->ears = audibility_open(&self->margins, engine->rules.rate,
                                       self->rules.full_scale_spl, error));
}

static void note_request(void *user, const earshot_trace_entry *entry) {
  review *self = user;
  history_add(&self->past, entry);
}

static void note_steal(void *user, earshot_handle victim, const char *thief, uint64_t frame) {
  review *self = user;
  history_add_steal(&self->past, victim,
                    (steal){.thief = thief,
                            .frame = frame,
                            .seconds = (double)frame / self->result.run.engine->rules.rate});
}

static void note_start(void *user, const voice *started, uint64_t frame) {
  audibility_start(((review *)user)->ears, started, frame);
}

static void note_block(void *user, const mixer *state) {
  review *self = user;
  uint64_t end = self->result.run.end;
  if (self->ears && state->frame - BLOCK < end)
    audibility_block(self->ears, state);
  EACH(each, self->gauges)
    self->failed = self->failed || !gauge_feed(each, state, end, &self->piece, self->error);
  self->failed = self->failed || (self->options.for_report &&
                                  !series_add(&self->lines, state, end, &self->piece, self->error));
}

static bool note_piece(void *user, const earshot_clip *piece, earshot_error *error) {
  review *self = user;
  earshot_clip *audio = &self->audio;
  if (self->past.overflowed)
    return fail(error, EARSHOT_ERROR_INVALID, "a review holds at most %d requests, memory allowing",
                MAX_RECORDS);
  if (self->failed || !self->options.for_report)
    return !self->failed;
  if (audio->frames > (size_t)LONGEST_REPORT_SECONDS * (size_t)audio->rate)
    return too_long_for_a_report(error);
  if (!clip_reserve(audio, audio->frames + piece->frames, error))
    return false;
  for (int c = 0; c < 2; c++)
    memcpy(audio->plane[c] + audio->frames, piece->plane[c], piece->frames * sizeof(float));
  clip_set_frames(audio, audio->frames + piece->frames);
  return true;
}

bool review_run(review *self, const scenario *story, const review_options *options,
                earshot_error *error) {
  *self = (review){.options = *options, .error = error};
  review_options *wanted = &self->options;
  if (!expectations_read(story, options->delivery, &self->expectations, &self->memory, error))
    return false;
  wanted->judges |= wanted->for_report;
  wanted->margins |= wanted->for_report;
  bool stems = wanted->bus_levels || wanted->for_report;
  EACH(hope, self->expectations) {
    wanted->margins |= wanted->judges && bounds_given(hope->wanted[QUANTITY_MARGIN]);
    stems |= wanted->judges && hope->bus;
  }
  bool follows = wanted->judges || wanted->margins || wanted->bus_levels;
  wanted->render.observer =
      follows ? (render_observer){self,         stems,      opened,
                                  note_request, note_steal, wanted->margins ? note_start : NULL,
                                  note_block,   note_piece}
              : (render_observer){.user = self, .opened = opened};
  bool ok = render_scenario(story, &wanted->render, &self->result, error);
  if (self->ears &&
      !(audibility_close(self->ears) && evidence_conclude(&self->margins, self->result.frames)))
    ok = fail_memory(error);
  self->ears = NULL;
  EACH(each, self->gauges)
    ok = gauge_close(each, ok, error);
  return ok;
}

void review_free(review *self) {
  playback_close(&self->result.run);
  history_free(&self->past);
  series_free(&self->lines);
  clip_release(&self->audio);
  clip_release(&self->piece);
  arena_free(&self->memory);
}

static int by_cue_then_margin(const void *first, const void *second) {
  const request_record *a = *(const request_record *const *)first,
                       *b = *(const request_record *const *)second;
  if (a->cue != b->cue)
    return a->cue->index < b->cue->index ? -1 : 1;
  return a->margin_db != b->margin_db ? (a->margin_db < b->margin_db ? -1 : 1) : a < b ? -1 : 1;
}

cue_standing *review_standings(review *self) {
  const history *past = &self->past;
  cue_standing *standings = arena_alloc(&self->memory, past->cues.count, sizeof *standings);
  const request_record **measured =
      arena_alloc(&self->memory, past->count, sizeof(request_record *));
  if (!standings || !measured)
    return NULL;
  size_t count = 0;
  for (const request_record *record = past->records; record < past->records + past->count;
       record++) {
    cue_standing *standing = &standings[record->cue->index];
    standing->requests++;
    standing->outcomes[record->outcome]++;
    standing->accepted += record->outcome == EARSHOT_ACCEPTED;
    standing->stolen += record->steals;
    standing->masked += record->margin_db < self->rules.masked_below_db;
    standing->median_margin_db = NAN;
    if (!isnan(record->margin_db))
      measured[count++] = record;
  }
  qsort(measured, count, sizeof(request_record *), by_cue_then_margin);
  for (size_t first = 0; first < count;) {
    cue_standing *standing = &standings[measured[first]->cue->index];
    standing->worst = measured[first];
    standing->median_margin_db = measured[first + (standing->accepted - 1) / 2]->margin_db;
    first += standing->accepted;
  }
  return standings;
}

json_t *review_json(review *self) {
  json_t *summary = rendering_json(&self->result);
  const cue_standing *standings = review_standings(self);
  bool complete = summary && standings;
  for (size_t i = 0; complete && i < self->past.cues.count; i++) {
    const request_record *worst = standings[i].worst;
    json_t *entry = json_object_get(json_object_get(summary, "cues"), self->past.cues.items[i]->id);
    if (!worst || !entry)
      continue;
    json_t *rival =
        worst->masker ? json_pack("{soss}", "cue", json_text(worst->masker->id), "bus",
                                  self->result.run.engine->mix.buses.items[worst->masker_bus].name)
                      : json_null();
    complete =
        json_object_update_new(
            entry, json_pack("{sososIso}", "margin_db", json_rounded(worst->margin_db, 2),
                             "median_margin_db", json_rounded(standings[i].median_margin_db, 2),
                             "masked", (json_int_t)standings[i].masked, "masker", rival)) == 0;
  }
  if (complete)
    return summary;
  json_decref(summary);
  return NULL;
}
