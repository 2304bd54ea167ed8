#include "review/verdict.h"

#include "base/text.h"

enum { EXAMPLES = 3 };

typedef struct finding {
  double lowest, highest;
  size_t culprits;
  request_record examples[EXAMPLES];
} finding;

static bool is_within(bounds range, double value) {
  return !(value < range.min) && !(value > range.max);
}

static void add_culprit(finding *found, const request_record *record) {
  if (found->culprits < EXAMPLES)
    found->examples[found->culprits] = *record;
  found->culprits++;
}

static bool concerns(const expectation *hope, const request_record *record, uint64_t frame) {
  return expectation_covers(hope, frame) && expectation_concerns(hope, record);
}

static bool counts_as(const request_record *record, int which) {
  if (which == QUANTITY_ACCEPTED || which == QUANTITY_DROPPED)
    return (record->outcome == EARSHOT_ACCEPTED) == (which == QUANTITY_ACCEPTED);
  return which == QUANTITY_REQUESTS || (int)record->outcome == which - QUANTITY_DROPPED_AS;
}

// With too many, those that count are to blame; with too few, those that do not.
static finding count_requests(const review *self, const expectation *hope, int which) {
  finding counted = {0}, others = {0};
  for (const request_record *record = self->past.records;
       record < self->past.records + self->past.count; record++) {
    if (concerns(hope, record, record->frame))
      add_culprit(counts_as(record, which) ? &counted : &others, record);
  }
  counted.lowest = (double)counted.culprits;
  others.lowest = others.highest = counted.highest = counted.lowest;
  return counted.lowest < hope->wanted[which].min ? others : counted;
}

static finding count_steals(const review *self, const expectation *hope) {
  finding found = {0};
  EACH(theft, self->past.steals) {
    request_record victim = self->past.records[theft->victim];
    victim.thief = theft->thief;
    victim.stolen_at = theft->seconds;
    if (concerns(hope, &victim, theft->frame))
      add_culprit(&found, &victim);
  }
  found.lowest = found.highest = (double)found.culprits;
  return found;
}

static void add_margin(finding *found, const expectation *hope, const request_record *record) {
  found->lowest = fmin(found->lowest, record->margin_db);
  found->highest = fmax(found->highest, record->margin_db);
  if (!is_within(hope->wanted[QUANTITY_MARGIN], record->margin_db))
    add_culprit(found, record);
}

// Every sound has to be within the bounds. With none, there is no margin to meet them.
static finding find_margins(const review *self, const expectation *hope) {
  finding found = {.lowest = NAN, .highest = NAN}, dropped = found;
  EACH(sound, hope->sounds)
    add_margin(&found, hope, sound);
  for (const request_record *record = self->past.records;
       record < self->past.records + self->past.count; record++) {
    if (!concerns(hope, record, record->frame))
      continue;
    if (record->outcome != EARSHOT_ACCEPTED)
      add_culprit(&dropped, record);
    else if (!has_window(hope))
      add_margin(&found, hope, record);
  }
  return isnan(found.lowest) ? dropped : found;
}

static finding measure(const review *self, const expectation *hope, int which) {
  if (which == QUANTITY_MARGIN)
    return find_margins(self, hope);
  if (which == QUANTITY_STOLEN)
    return count_steals(self, hope);
  if (which < QUANTITY_LUFS || which > QUANTITY_TRUE_PEAK)
    return count_requests(self, hope, which);
  const gauge *own = hope->gauge == SIZE_MAX ? NULL : &self->gauges.items[hope->gauge];
  const loudness *heard = own ? &own->loudness : &self->result.loudness;
  double value = which == QUANTITY_LUFS  ? heard->lufs
                 : which == QUANTITY_LRA ? heard->lra
                 : own                   ? own->true_peak_db
                                         : self->result.true_peak_db;
  return (finding){.lowest = value, .highest = value};
}

static void append_claim(text_buffer *text, const expectation *hope, int which, double value) {
  bounds range = hope->wanted[which];
  text_append(text, "%s%s", which > QUANTITY_DROPPED_AS ? "dropped as " : "", quantity_name(which));
  if (has_window(hope))
    text_append(text, isfinite(hope->to) ? " from %g to %g s" : " from %g s", hope->from, hope->to);
  // Rounding must not make a near miss look like a hit.
  double rounded = round(value * 100) / 100;
  if (isfinite(value))
    text_append(text, " is %.10g",
                is_within(range, rounded) == is_within(range, value) ? rounded : value);
  else
    text_append(text, ": %s",
                which == QUANTITY_MARGIN ? "a sound that never sounded has none" : "it is silent");
  if (range.min == range.max)
    text_append(text, "; expected %g", range.min);
  else if (isnan(range.min) || isnan(range.max))
    text_append(text, "; expected at %s %g", isnan(range.min) ? "most" : "least",
                fmin(range.min, range.max));
  else
    text_append(text, "; expected %g to %g", range.min, range.max);
  if (hope->delivery)
    text_append(text, " for %s delivery", hope->delivery);
}

static void append_gain_advice(text_buffer *text, const review *self, bounds range, double lufs) {
  const earshot_engine *engine = self->result.run.engine;
  const listening_rule *listening = &engine->mix.listening.items[engine->listening];
  double aim = isnan(range.min)   ? range.max - 1
               : isnan(range.max) ? range.min + 1
                                  : (range.min + range.max) / 2,
         squeezed_from = listening->ratio > 1 ? listening->threshold : engine->mix.limiter.ceiling;
  text_append(text, "\nthe output gain, mix.output_gain_db in a preset, should be about %+.1f dB",
              engine->mix.output_gain_db + aim - lufs);
  if (self->result.true_peak_db + fmax(aim - lufs, 0) > gain_to_db(squeezed_from))
    text_append(text, ", or further still, since its peaks are compressed");
}

static void append_reasons(text_buffer *text, const review *self, const expectation *hope,
                           int which, const finding *found) {
  const mix_rules *mix = &self->result.run.engine->mix;
  for (size_t i = 0; i < MIN(found->culprits, (size_t)EXAMPLES); i++)
    text_append(text, "\n%.3f s  %s %s", found->examples[i].seconds, found->examples[i].cue->id,
                record_explain(&found->examples[i], mix, (char[512]){0}));
  if (found->culprits > EXAMPLES)
    text_append(text, "\nand %zu more", found->culprits - EXAMPLES);
  if (!found->culprits && hope->cue && count_requests(self, hope, QUANTITY_REQUESTS).lowest == 0)
    text_append(text, "\nit was never asked for%s", has_window(hope) ? " in that time" : "");
  if (which == QUANTITY_LUFS && !hope->bus && isfinite(found->lowest))
    append_gain_advice(text, self, hope->wanted[which], found->lowest);
}

static json_t *verdict_json(const review *self, const expectation *hope, int which) {
  finding found = measure(self, hope, which);
  bounds range = hope->wanted[which];
  bool passed = is_within(range, found.lowest) && is_within(range, found.highest) &&
                !(isnan(found.lowest) && !isnan(range.min));
  double value = isnan(range.min) || found.highest > range.max ? found.highest : found.lowest;
  char message[4096];
  text_buffer text = {message, sizeof message, 0};
  append_claim(&text, hope, which, value);
  if (hope->from_frame >= self->result.frames) {
    passed = false;
    text_append(&text, "\nthe run ends before then, at %.3f s",
                (double)self->result.frames / self->result.run.engine->rules.rate);
  } else if (!passed)
    append_reasons(&text, self, hope, which, &found);
  const char *subject = hope->cue                                               ? hope->cue
                        : hope->bus                                             ? hope->bus
                        : which >= QUANTITY_LUFS && which <= QUANTITY_TRUE_PEAK ? "the mix"
                                                                                : "all cues";
  return json_pack("{sIsosssosbso}", "expect", (json_int_t)(hope - self->expectations.items),
                   "subject", json_text(subject), "quantity", quantity_name(which), "value",
                   json_rounded(value, 2), "passed", passed, "message", json_text(message));
}

json_t *review_verdicts(const review *self) {
  json_t *verdicts = json_array();
  EACH(hope, self->expectations)
    for (int which = 0; which < QUANTITY_COUNT; which++)
      if (bounds_given(hope->wanted[which]))
        verdicts = json_with_item(verdicts, verdict_json(self, hope, which));
  return verdicts;
}
